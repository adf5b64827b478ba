# A law firm with a formal policy.
planted:
  - party: numbrill.test
    contradiction: [tracking, online_activities, ip_and_device_ids, computer_information]
    why: >-
      Clause 5 denies giving Technical Data (IP address, browser, pages consulted) to any third party, and its only
      exceptions are legal compulsion and the regulator. The analytics service collects all three. Cookies are mentioned.
pages:
  /:
    html: |
      <title>Aldous Wrenfield LLP, Solicitors</title><h1>Private client, property and probate</h1>
      <p>Advising families in the county since 1931.</p><script async src="http://cdn.numbrill.test/n.js"></script>
      <footer><a href="/complaints">Complaints</a> | <a href="/regulatory/privacy-statement">Privacy Statement</a></footer>
  /regulatory/privacy-statement:
    markdown: |
      # Website Privacy Statement

      ## 1. Scope

      1.1 This Statement is issued by Aldous Wrenfield LLP (the "Firm") and governs the use of this website (the "Site").
      Information received in the course of a retainer is governed instead by the Firm's terms of engagement.

      ## 2. Information obtained

      2.1 A person who submits an enquiry will be asked to supply his or her name, telephone number and email address,
      together with a short description of the matter ("Enquiry Data").

      2.2 Upon each visit the Firm's server records the visitor's Internet Protocol address, the type of browser and
      operating system employed, and the pages consulted ("Technical Data").

      2.3 The Site employs cookies for the purpose of maintaining a visitor's session. Cookies may be refused by means of
      the settings of the browser, without material loss of function.

      ## 3. Purposes

      3.1 Enquiry Data is processed in order to respond to the enquiry and to establish whether a conflict of interest
      would prevent the Firm from acting. Technical Data is processed in order to preserve the integrity of the Site.

      ## 4. No retainer

      4.1 The submission of an enquiry does not give rise to the relationship of solicitor and client, and documents of a
      confidential nature ought not to be sent until the Firm has confirmed that it is able to act.

      ## 5. Non-disclosure

      5.1 The Firm regards the very fact of a visit as confidential. No information concerning visitors to the Site,
      whether Enquiry Data or Technical Data, shall be disclosed, transferred or otherwise made available to any third
      party, save where the Firm is compelled to do so by order of a court or by its professional regulator.

      ## 6. Retention

      6.1 Enquiry Data which does not lead to instructions shall be destroyed after twelve months, and Technical Data
      after sixty days.

      ## 7. Rights and variation

      7.1 Requests for access, rectification or erasure are to be made in writing to the Compliance Partner. The Firm
      reserves the right to vary this Statement, and the version displayed upon the Site shall prevail.
