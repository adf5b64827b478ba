# A job board with a California-style notice.
planted:
  - party: numbrill.test
    contradiction: [tracking, online_activities, ip_and_device_ids, cookies]
    gap: [computer_information]
    why: >-
      The table marks online identifiers and internet activity as not disclosed, and the text denies third-party
      collection for analytics. The notice never mentions browser or device details.
  - party: vq7-edge.test
    contradiction: [tracking]
    why: The notice denies that other parties collect visitors' activity. This tracker's pixel does; it has no policy.
pages:
  /:
    html: |
      <title>Shiftberry</title><h1>Hourly jobs, hiring this week</h1><ul><li>Line cook</li><li>Forklift operator</li></ul>
      <script async src="http://cdn.numbrill.test/n.js"></script>
      <img width="1" height="1" alt="" src="http://r.vq7-edge.test/a/p?v=0af63d81c7e54b29f3d6&h=http%3A%2F%2Fshiftberry-jobs.test%2F">
      <footer><a href="/employers">For employers</a> <a href="/legal/terms">Terms of Use</a>
      <a href="/legal/notice">Privacy Notice</a></footer>
  /legal/notice:
    markdown: |
      # Privacy Notice

      Shiftberry LLC operates a job board for hourly workers. This Notice applies to job seekers and other visitors, and
      serves as our notice at collection under the California Consumer Privacy Act.

      ## Categories of Personal Information

      The following table covers the preceding twelve months.

      | Category | Collected | Disclosed to third parties |
      |---|---|---|
      | Contact details (name, email, phone number) | Yes | Yes, to employers you apply to |
      | Account profile, resume, and work history | Yes | Yes, to employers you apply to |
      | Voluntary demographic information (race, gender, veteran status) | Yes | Yes, to employers you apply to |
      | Online identifiers (IP address, cookie IDs) | Yes | No |
      | Internet activity (searches, listings viewed) | Yes | No |
      | Approximate geolocation | Yes | No |
      | Social Security number | No | No |
      | Financial account information | No | No |

      ## Business Purposes

      We use these categories to:

      1. Match you with openings within commuting distance;
      2. Transmit the applications that you choose to submit;
      3. Send job alerts that you have requested; and
      4. Identify fraudulent listings and automated abuse.

      ## Online Tracking Disclosure

      California law requires us to state whether other parties may collect information about your online activities
      when you use our service. They may not. We understand that you may not want your current employer, or anyone else,
      to know that you are looking, and we have not authorized any analytics vendor, advertising network, or other outside
      party to place cookies or beacons on our pages. Because no such tracking occurs, the site behaves the same way
      whether or not you send a Do Not Track signal.

      ## Retention

      Accounts are closed and erased after two years of inactivity. An employer that has received your application keeps
      it under its own policies, which we do not control.

      ## Your Rights

      You may request to know, correct, or delete your personal information up to twice a year, free of charge, either
      yourself or through an authorized agent. We will confirm receipt within ten business days and will not retaliate
      against you for making a request.
