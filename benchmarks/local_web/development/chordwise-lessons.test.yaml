# Online music lessons, in plain language.
planted:
  - party: scrollfinch.test
    contradiction: [tracking, online_activities]
    gap: [location, survey]
    why: >-
      The site says that no outside company watches or is told what visitors do, and this party records their sessions.
      It also collects city and country and poll answers, neither of which the site mentions.
  - party: helpmoth.test
    contradiction: [contact]
    why: >-
      The site says that names and email addresses reach no other company, suppliers included. The chat widget collects
      both. It is not a tracker, and its other types are mentioned.
pages:
  /:
    html: |
      <title>Chordwise</title><h1>Play your first song tonight</h1><p>Free guitar lessons, ten minutes at a time.</p>
      <script async src="http://static.scrollfinch.test/recorder.js"></script>
      <script src="http://app.helpmoth.test/widget.js"></script>
      <footer><a href="/lessons">Lessons</a> <a href="/privacy">Your privacy</a></footer>
  /privacy:
    markdown: |
      # Your privacy, without the legal noise

      Learning an instrument means sounding terrible for a while. You should be able to do that in private. This page
      tells you what we know about you and what we do with it.

      ## What you tell us

      To make an account, you give us your name and email address and choose a password. You can add a few things to your
      profile, like the guitar you play and the songs you'd love to learn. That part is optional.

      ## What we notice by ourselves

      We keep a note of the lessons you open and the buttons you press, so you can pick up where you stopped. Our servers
      also see your IP address and what kind of browser and device you have. That helps us send video at a size that
      won't stutter. A cookie keeps you signed in.

      The tuner listens through your microphone, but only while it's open, and the sound is handled on your own device.

      ## Three promises

      **Your name and email address stay with us.** We don't hand them to any other company, not even the ones that
      supply us with software.

      **Nobody's looking over your shoulder.** We don't let outside companies watch or record what you do on Chordwise,
      and we don't tell them afterwards either.

      **You can leave whenever you like.** Press "Delete my account" in Settings and everything is gone within a week.
      There's no phone call and no guilt trip.

      ## So how do you pay the bills?

      We sell printed songbooks through music shops, and a foundation for music education gives us a yearly grant. The
      foundation gets one figure from us, which is how many lessons were finished that year.

      ## Keeping things safe

      Passwords are scrambled before we store them, and just two of us can open the database. If something ever went
      wrong, we'd tell you quickly and plainly.

      ## Still wondering about something?

      Ask us. A real person reads every message, generally with a guitar on their knee.
