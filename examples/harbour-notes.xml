<?xml version="1.0" encoding="UTF-8"?>
<rss version="2.0">
  <channel>
    <title>Harbour Notes</title>
    <link>https://harbour.example/</link>
    <description>A made-up engineering blog.</description>
    <item>
      <title>Tidepool 2.0 makes backups incremental</title>
      <link>https://tidepool.example/blog/2.0?utm_source=harbour</link>
      <guid isPermaLink="false">harbour-2</guid>
      <pubDate>Wed, 30 Dec 2026 09:00:00 GMT</pubDate>
      <description><![CDATA[<p>Tidepool now copies only the pages that changed. A nightly backup of 40 GB drops from an hour to <b>three minutes</b>.</p>]]></description>
    </item>
    <item>
      <title>Why our queue survives a power cut</title>
      <link>https://harbour.example/durable-queue</link>
      <guid isPermaLink="false">harbour-1</guid>
      <pubDate>Mon, 28 Dec 2026 14:30:00 GMT</pubDate>
      <description>Write the data, flush it, and only then write the pointer to it.</description>
    </item>
  </channel>
</rss>
