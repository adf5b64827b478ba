planted:
  - party: adnimbus.test
    contradiction: [location]
    why: The site owns up to advertising, but promises that location is never shared.
  - party: bhx-sync.test
    contradiction: [location]
    why: The same promise, and the exchange collects location.
pages:
  /:
    html: |
      <title>Stridewell</title><h1>Find your next run</h1><script async src="http://cdn.adnimbus.test/tag.js"></script>
      <a href="/legal">Privacy</a>
  /legal:
    html: <h1>Legal centre</h1><a href="/legal/terms">Terms of use</a> <a href="/legal/2031">Privacy Policy</a>
  /legal/2031:
    markdown: |
      # Stridewell Privacy Policy

      Stridewell helps runners plan routes and follow their training. We know that this means trusting us with sensitive
      things, and we have tried to be specific about each of them.

      ## Information you give us

      We collect your name, email address, age and gender when you create a profile. You may choose to add health
      information such as your weight and heart rate, which we use to estimate your training load.

      ## Information from your device

      With your permission, we collect your GPS location while you record a run. We also receive your IP address, device
      model and operating system, and we log how you use the service so that we can fix problems.

      ## Advertising

      The free plan is paid for by advertising. Our advertising partners use cookies and pixels to collect your IP address
      and your browsing activity, in order to show you ads that match your interests here and on other websites. You can
      remove all ads by moving to the paid plan.

      ## What stays with us

      We never share your location with advertisers or any other third party. We do not disclose your health information
      to anyone. Routes are private unless you publish them yourself, and the first and last two hundred metres are
      always hidden.

      ## Legal requests and business changes

      We may disclose account information if a court orders it. If Stridewell is sold, your account would pass to the
      buyer under this policy, and we would tell you beforehand.

      ## Storage

      Your training log is encrypted, and we keep it for as long as your account is open. When you close the account, we
      delete everything within thirty days.

      ## Your controls

      You can download all of your runs, correct your profile or close your account from the settings page. Stridewell is
      not meant for anyone under sixteen. We will notify you in the app before any material change to this policy.
