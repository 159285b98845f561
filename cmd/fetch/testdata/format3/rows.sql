REPLACE INTO batches (number, id, positions, notices, view)
    VALUES (1, 'z5b6va04', '[3]', 'null', '{}');
REPLACE INTO bodies (item, html, previous, previous_title)
    VALUES (1, X'28B52FFD0400810000416E64203C623E746578743C2F623E2E74C72716', NULL, '');
REPLACE INTO bodies (item, html, previous, previous_title)
    VALUES (2, X'28B52FFD0400690000416C726561647920726561642E3906602C', NULL, '');
REPLACE INTO bodies (item, html, previous, previous_title)
    VALUES (3, X'28B52FFD04006900005374696C6C207175657565642E8E9843F6', NULL, '');
REPLACE INTO digests (number, record)
    VALUES (1, '{"day":"2001-01-01","from":0,"to":3,"not_before":"2027-01-01T11:40:57.103863689Z","until":"2027-01-02T11:40:57.103881716Z","shown":["6cnb77hm","7nj86gzd","kecsjtgm"],"told":["6cnb77hm","7nj86gzd","kecsjtgm"],"file":"digest.md"}');
REPLACE INTO feeds (id, revision, changed, served)
    VALUES ('tvma6867', 2, 1798890057000, 1);
REPLACE INTO items (number, id, key, feed, feed_name, status, arrived, dated, undated, title, link, text_sum, extras, first_id, first_feed, first_link, indexed, cited, wanted, link_sum)
    VALUES (1, 'kecsjtgm', 'kecsjtgmcj6nc', 'tvma6867', 'Blog', 'new', 1798890056000, 1798890056000, 1, 'Only a title', '', 4053014819679528697, NULL, NULL, NULL, NULL, 1, 0, 0, 0);
REPLACE INTO items (number, id, key, feed, feed_name, status, arrived, dated, undated, title, link, text_sum, extras, first_id, first_feed, first_link, indexed, cited, wanted, link_sum)
    VALUES (2, '7nj86gzd', '7nj86gzdmw8jr', 'tvma6867', 'Blog', 'new', 1798890056000, 1798890056000, 1, 'Printed', 'https://blog.example/1', -8774472787455637959, NULL, NULL, NULL, NULL, 1, 0, 0, 640945691493944884);
REPLACE INTO items (number, id, key, feed, feed_name, status, arrived, dated, undated, title, link, text_sum, extras, first_id, first_feed, first_link, indexed, cited, wanted, link_sum)
    VALUES (3, '6cnb77hm', '6cnb77hmw8pjj', 'tvma6867', 'Blog', 'new', 1798890057000, 1798794000000, 0, 'Kept', 'https://blog.example/2', -4031161939462481778, '{"date":"Fri, 01 Jan 2027 09:00:00 GMT"}', NULL, NULL, NULL, 1, 0, 0, 8270880454530215356);
REPLACE INTO meta (name, value)
    VALUES ('compared', '3');
REPLACE INTO meta (name, value)
    VALUES ('expired', '"1931-03-07T00:00:00Z"');
REPLACE INTO meta (name, value)
    VALUES ('poll_days', '["2027-01-02T00:00:00Z","2027-01-02T00:00:00Z"]');
REPLACE INTO news (position, item, kind, outcome, queued, decided, story)
    VALUES (1, 1, 'new', 'printed', 1798890056000, 1798890057015, NULL);
REPLACE INTO news (position, item, kind, outcome, queued, decided, story)
    VALUES (2, 2, 'new', 'printed', 1798890056000, 1798890057015, NULL);
REPLACE INTO news (position, item, kind, outcome, queued, decided, story)
    VALUES (3, 3, 'new', 'waiting', 1798890057000, NULL, NULL);
REPLACE INTO search_config (k, v)
    VALUES ('version', 4);
REPLACE INTO search_data (id, block)
    VALUES (1, X'0306050300');
REPLACE INTO search_data (id, block)
    VALUES (10, X'00000000FF00000101010100010101010101000003');
REPLACE INTO search_data (id, block)
    VALUES (137438953473, X'00000084023061010601010302066C726561646902020202026E640102020104626C6F6701060102020106010202010601020201046B657074030601010201046F6E6C69010601010201057072696E74020601010201047175657503020301047265616402020301057374696C6C030202010474657874010203020369746C010601010404080B07150B0B0C09090A09');
REPLACE INTO search_docsize (id, sz, origin)
    VALUES (1, X'02030100', 1);
REPLACE INTO search_docsize (id, sz, origin)
    VALUES (2, X'02010100', 1);
REPLACE INTO search_docsize (id, sz, origin)
    VALUES (3, X'02010100', 1);
REPLACE INTO search_idx (segid, term, pgno)
    VALUES (1, X'', 2);
REPLACE INTO seen (feed, key, guid, link, title, text, date, unlisted)
    VALUES ('tvma6867', -7234582645506273962, 0, 0, 4028935939, 878995193, 0, 0);
REPLACE INTO seen (feed, key, guid, link, title, text, date, unlisted)
    VALUES ('tvma6867', 3686956737029614889, 0, 8270880454530215356, 2095967424, 4131625102, 1798794000, 0);
REPLACE INTO seen (feed, key, guid, link, title, text, date, unlisted)
    VALUES ('tvma6867', 4423805061757866284, -5209518570039057196, 640945691493944884, 3611987196, 744490553, 0, 0);
PRAGMA user_version = 3;
