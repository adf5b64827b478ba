"""Reading many policies: on all cores or a cluster, each text once, and so that a killed run can continue."""
