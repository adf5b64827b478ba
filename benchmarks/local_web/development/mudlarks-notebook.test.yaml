# A small blog.
planted:
  - party: vq7-edge.test
    contradiction: [tracking]
    why: The author says that no outside trackers run here. A sharing snippet loads one, whose policy cannot be found.
  - party: serifdock.test
    gap: [ip_and_device_ids, computer_information]
    why: The font host logs IP addresses and browser types, and the blog mentions neither. It is not a tracker.
pages:
  /:
    html: |
      <title>A Mudlark's Notebook</title><link rel="stylesheet" href="http://use.serifdock.test/kit.css">
      <h1>Eleven clay pipes and half a thimble</h1><p>Low water was at ten past six, and I had the shore to myself.</p>
      <div class="share-buttons"></div><script src="http://s.vq7-edge.test/a/l.js"></script>
      <nav><a href="/finds">Finds</a> <a href="/tides">Tides</a> <a href="/the-boring-page">Privacy</a></nav>
  /the-boring-page:
    markdown: |
      # Privacy (the boring page)

      I'm told that every website needs one of these, even a website about things I have pulled out of river mud. I wrote
      it myself, so there are no "hereinafters".

      ## Am I being followed?

      Not here. I got fed up with being trailed round the internet by a pair of wellingtons I had already bought, and I
      won't do it to you. There are no third-party trackers, ad pixels or analytics scripts anywhere on this blog. I
      honestly have no idea which posts you read, or whether anyone reads them at all, unless you tell me.

      ## Comments

      If you comment, the form asks for a name and an email address. The name appears beside what you wrote, so make one
      up if you like. The email address isn't displayed. I use it to let you know when somebody has replied, usually to
      say that my Roman coin is a Victorian button.

      If you tick "remember me", a cookie saves you typing it all again next time. Leave the box empty and it won't.

      ## Photos you send me

      People often send pictures of their own finds for identification, and I love getting them. I will always ask before
      putting one in a post, and I'll credit you in whatever way you prefer. The rest sit in my inbox until my annual
      January clear-out.

      ## Books and kit

      When I recommend a trowel or a book, it is because I use it. Nobody pays me and there are no affiliate links. The
      museums and shops that I link to have privacy pages of their own, no doubt longer than this.

      ## Changed your mind?

      Drop me a line and I'll delete your comments, your messages or both. It may take a few days if the tides are good,
      since I shall be out. If I ever alter this page, I'll say so at the top of the next post.
