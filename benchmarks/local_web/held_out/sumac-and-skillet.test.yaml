pages:
  /:
    html: |
      <title>Sumac and Skillet</title><body><h1>Sumac and Skillet</h1><p>Tonight: charred aubergine with walnuts.</p>
      <script src="http://js.tickmarrel.test/t.js"></script> <script src="http://cdn.umbrelisk.test/rec.js"></script> <link rel="stylesheet" href="http://fonts.sorrelglyph.test/f.css">
      <footer><a href="/privacy">Privacy</a></footer></body>
  /privacy:
    markdown: |
      # Privacy policy

      Hello! I'm Nadira, and I cook, photograph and write everything on Sumac and Skillet. Here is what happens to your information while you're looking for dinner.

      ## Comments

      If you leave a comment on a recipe, I collect the name and email address that you type into the form. The name is published beside your comment and the email address isn't. I read every comment before it goes up, which is why yours may take a day to appear.

      ## The Sunday letter

      Subscribers get one email a week, sent from my own server. You have to confirm before the first one arrives, and you can leave by clicking the link at the bottom. I won't be offended.

      ## The technical bits

      Like most websites, this one notes your IP address, the browser and device you're using, and which pages you open. That tells me that everybody wants the lentil soup and nobody wants the quince. The site uses cookies too, for instance to remember whether you like cups or grams. You can clear them whenever you want and the recipes will still work.

      ## Who gets your data

      Just me. I do not share, sell or otherwise pass information about my visitors to any third party. The only exception would be if the law forced me to, and so far the courts have shown no interest in who is reading about flatbread.

      ## Links

      I sometimes link to other cooks, or to a shop that stocks a hard-to-find spice. Once you follow a link you're on their site and under their rules, so do have a look at their policies.

      ## Deleting things

      Comments stay up for as long as the recipe does. If you'd like one removed, or want to know what I have about you, send me a note through the contact page and I'll sort it out within the month.
planted:
  - {party: tickmarrel.test, contradiction: [tracking], gap: [location], why: "The site denies passing visitor information to any third party but loads outside analytics, which also records location, never mentioned."}
  - {party: umbrelisk.test, contradiction: [tracking], gap: [survey], why: "A session recorder, despite the same denial. Its survey responses are never mentioned."}
