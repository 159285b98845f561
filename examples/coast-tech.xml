<?xml version="1.0" encoding="UTF-8"?>
<rss version="2.0">
  <channel>
    <title>Coast Tech</title>
    <link>https://coast.example/</link>
    <description>A made-up news site.</description>
    <item>
      <title>Ten desk lamps for the new year</title>
      <link>https://coast.example/desk-lamps</link>
      <pubDate>Thu, 31 Dec 2026 10:00:00 GMT</pubDate>
      <description>Our favourites, from brass to bamboo.</description>
    </item>
    <item>
      <title>Tidepool 2.0 cuts nightly backups to minutes</title>
      <link>https://coast.example/tidepool-2</link>
      <pubDate>Wed, 30 Dec 2026 15:00:00 GMT</pubDate>
      <description>The new Tidepool release has incremental backups, which copy only the pages that changed.</description>
    </item>
  </channel>
</rss>
