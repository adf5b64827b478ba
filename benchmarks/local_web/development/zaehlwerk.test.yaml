# A visitor counter with a German policy, which is found and cannot be read.
pages:
  /:
    html: <h1>Zählwerk</h1><a href="/impressum">Impressum</a> <a href="/rechtliches">Datenschutzerklärung</a>
  /z.gif: {file: pixel, cookie: "zw=30571946628; Max-Age=31536000"}
  /rechtliches:
    markdown: |
      # Datenschutzerklärung

      Die Zählwerk GmbH misst im Auftrag von Webseitenbetreibern die Reichweite ihrer Angebote. Beim Aufruf einer Seite
      mit unserem Zählpixel verarbeiten wir Ihre IP-Adresse, die Adresse der Seite und Angaben zu Ihrem Browser.

      Wir setzen ein Cookie, um wiederkehrende Besucher zu erkennen. Die Daten werden nach sechs Monaten gelöscht und
      nicht an Dritte weitergegeben. Sie haben das Recht auf Auskunft, Berichtigung, Löschung und Widerspruch, und Sie
      können sich bei einer Aufsichtsbehörde beschweren.
