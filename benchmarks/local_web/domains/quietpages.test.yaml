# Consistent: it denies everything, and loads only a font and a library.
is_site: true
pages:
  /: {redirect: "http://www.quietpages.test/catalogue"}
  /catalogue:
    html: |
      <title>Quiet Pages Lending Library</title><link rel="stylesheet" href="http://fonts.glyphyard.test/css">
      <h1>Catalogue</h1><script src="http://cdn.scriptshelf.test/libs/carousel/2.4.1/carousel.min.js"></script>
  /privacy-policy:
    markdown: |
      # Reader privacy statement

      The Quiet Pages Lending Library holds that what a person reads is that person's own affair. The trustees have
      adopted this statement to explain how the Library treats the records of its members and of visitors to its website.

      ## Records that the Library keeps

      To issue a card, we collect the member's name, postal address and telephone number. We record each loan until the
      item comes back and any fine has been paid, and we then erase the link between the member and the item.

      When you use the catalogue, our web server logs your IP address and browser type. We use the log only to keep the
      service running, and it is deleted after fourteen days.

      ## Confidentiality

      We do not share your personal information with third parties. We will never disclose your reading history to
      anyone. Members of staff and volunteers are trained in this duty, and a breach of it is a disciplinary matter.

      ## Tracking

      This website contains no advertising, and we do not use third-party analytics or tracking cookies. If you sign in
      to renew a book, we set a session cookie that disappears when you close the browser.

      ## Public computers

      The computers in the reading room are wiped at the end of each session. Please remember to take your printouts with
      you, since we shred any that are left at closing time.

      ## Security

      Membership records are encrypted, and are held on a machine in the Library's own building. Paper forms are kept in
      a locked cabinet and destroyed once they have been entered.

      ## Seeing your record

      Any member may inspect or correct his or her record at the front desk on showing a card. A membership that has not
      been used for three years is closed, and its record is deleted.

      ## Review

      The trustees review this statement every spring, and post any amendment here and on the notice board.
