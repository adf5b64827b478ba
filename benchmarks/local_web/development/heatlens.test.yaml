pages:
  /trust/visitors:
    markdown: |
      # Heatlens privacy notice for website visitors

      Heatlens Oy provides heat maps and session recordings. Website operators install our script to learn which parts
      of their pages work and which do not. The operator decides where the script runs, and we process the results on
      the operator's behalf.

      ## What we record

      | Data | Why we collect it | Kept for |
      |---|---|---|
      | Your clicks, scrolling and the pages you visit | To draw heat maps and replay sessions | 12 months |
      | Your IP address | To separate one session from another | 30 days |
      | Your device type, browser version and screen size | To show the page as you saw it | 12 months |
      | Your location, to the nearest city | To break down the statistics by region | 12 months |

      We use a cookie to join the pages of one visit into a single recording for analysis.

      ## What we leave out

      Text that you type into forms is masked in your browser before anything is sent. Operators can also mark any part
      of a page as private, and that part then appears as a grey box in the recording.

      ## Who can watch a recording

      Recordings are available to the operator of the website on which they were made, and to our support engineers when
      the operator asks for help. They are stored with a cloud provider in the European Union. We do not combine
      recordings from different operators, and we do not sell them.

      ## Security

      We encrypt recordings in transit and at rest. Our staff sign confidentiality undertakings, and their access is
      logged and reviewed every quarter.

      ## Your options

      You can switch off recording on all websites from our opt-out page. To exercise your rights of access and erasure,
      approach the operator of the website first, since it is the controller. We will help it to answer you.
