import json

from benchmarks import gpu_check


def test_the_check_runs_at_tiny_width_and_reports_a_failure_beside_the_figures(small_data, capsys):
    assert {"deepseek_cookies", "llama_opp115", "mixtral_classification"} <= set(gpu_check.large_recipes())
    settings = ["--tiny", "--layers=1", "--steps=2", f"--set=dataset={small_data}", "--set=dtype=bfloat16"]
    assert gpu_check.main(["mixtral_cookies", "absent", *settings, "--json"]) == 1
    figures, absent = json.loads(capsys.readouterr().out)["recipes"].values()
    assert "problem" not in figures and "no file absent" in absent["problem"]
    assert figures["margin_error"] <= 0.1 and figures["scored"] == "base plus adapter"
    assert all(
        figures[key] > 0 for key in ("planned_gib", "peak_gib", "answers_per_second", "stock_answers_per_second")
    )

    assert gpu_check.main(["absent", *settings]) == 1
    assert "no file absent" in capsys.readouterr().out
