BEGIN TRANSACTION;
CREATE TABLE admin_tokens (holder TEXT PRIMARY KEY, token_hash BLOB NOT NULL);
INSERT INTO "admin_tokens" VALUES('',X'DAA93CF0D827ED1442A048F21749BA3B1A324D30F00F5047A8EF9D61454F946A');
CREATE TABLE audit (
        id INTEGER PRIMARY KEY AUTOINCREMENT, done_at BIGINT NOT NULL,
        action TEXT NOT NULL, subject TEXT NOT NULL, note TEXT NOT NULL, player BIGINT);
INSERT INTO "audit" VALUES(1,1800000000000,'ban','spoiler','spam',4);
CREATE TABLE bans (name TEXT PRIMARY KEY, reason TEXT NOT NULL);
INSERT INTO "bans" VALUES('spoiler','spam');
CREATE TABLE bot_reports (
        tournament BIGINT NOT NULL, game BIGINT NOT NULL, player BIGINT NOT NULL,
        moves INTEGER NOT NULL, charged_ms BIGINT NOT NULL, slowest_ms BIGINT NOT NULL,
        cpu_ms BIGINT NOT NULL, memory_kb BIGINT NOT NULL, took_ms BIGINT NOT NULL,
        loss INTEGER NOT NULL, fault TEXT, forfeit TEXT, stderr TEXT, output BLOB,
        PRIMARY KEY (tournament, game, player));
CREATE TABLE challenges (
        id INTEGER PRIMARY KEY AUTOINCREMENT, challenger BIGINT NOT NULL, target BIGINT NOT NULL, rules TEXT NOT NULL,
        clock TEXT NOT NULL, side TEXT NOT NULL, rated INTEGER NOT NULL,
        rematch_of BIGINT NOT NULL, expires_at BIGINT NOT NULL, opening BLOB);
CREATE TABLE device_tokens (
        id INTEGER PRIMARY KEY AUTOINCREMENT, token_hash BLOB NOT NULL UNIQUE, stands_for BLOB NOT NULL);
CREATE TABLE devices (
        id INTEGER PRIMARY KEY AUTOINCREMENT, secret_hash BLOB NOT NULL UNIQUE, issuer_hash BLOB NOT NULL,
        address TEXT, expires_at BIGINT NOT NULL);
CREATE TABLE display_names (
        player BIGINT PRIMARY KEY, name TEXT NOT NULL, shown TEXT NOT NULL, key TEXT NOT NULL,
        from_host INTEGER NOT NULL, label TEXT NOT NULL DEFAULT '', look TEXT NOT NULL DEFAULT '');
CREATE TABLE drafts (
        id INTEGER PRIMARY KEY AUTOINCREMENT, tournament BIGINT NOT NULL, player BIGINT NOT NULL, name TEXT NOT NULL,
        revision BIGINT NOT NULL, file_name TEXT NOT NULL, saved_at BIGINT NOT NULL,
        saved_by TEXT NOT NULL, data BLOB NOT NULL);
CREATE TABLE earlier_names (id INTEGER PRIMARY KEY AUTOINCREMENT, player BIGINT NOT NULL, name TEXT NOT NULL);
CREATE TABLE entrants (
        tournament BIGINT NOT NULL, player BIGINT NOT NULL, name TEXT NOT NULL,
        seed INTEGER NOT NULL, status TEXT NOT NULL DEFAULT 'active',
        max_games INTEGER NOT NULL DEFAULT 0, pairing BIGINT NOT NULL DEFAULT 0,
        points DOUBLE PRECISION NOT NULL DEFAULT 0, place INTEGER NOT NULL DEFAULT 0,
        idle_since BIGINT NOT NULL DEFAULT 0, last_opponent INTEGER,
        balance INTEGER NOT NULL DEFAULT 0, told_at BIGINT, version INTEGER NOT NULL DEFAULT 0, version_label TEXT NOT NULL DEFAULT '', building INTEGER NOT NULL DEFAULT 0, house TEXT NOT NULL DEFAULT '', departures INTEGER NOT NULL DEFAULT 0, version_games INTEGER NOT NULL DEFAULT 0, fit_rating INTEGER, fit_error INTEGER, out_by BIGINT NOT NULL DEFAULT 0, qualified INTEGER NOT NULL DEFAULT 0, share DOUBLE PRECISION,
        PRIMARY KEY (tournament, player)) WITHOUT ROWID;
INSERT INTO "entrants" VALUES(1,1,'alpha',2,'active',1,1,0.0,0,1800000000000,NULL,0,NULL,0,'',0,'',0,0,NULL,NULL,0,0,0.0);
INSERT INTO "entrants" VALUES(1,2,'beta',1,'active',1,1,0.0,0,1800000000000,NULL,0,NULL,0,'',0,'',0,0,NULL,NULL,0,0,0.0);
CREATE TABLE erasures (kind TEXT, number BIGINT, PRIMARY KEY (kind, number));
CREATE TABLE extensions (
        tournament BIGINT NOT NULL, player BIGINT NOT NULL, until_at BIGINT NOT NULL,
        PRIMARY KEY (tournament, player));
CREATE TABLE file_parts (
        file BIGINT NOT NULL, start BIGINT NOT NULL, data BLOB NOT NULL,
        PRIMARY KEY (file, start));
CREATE TABLE files (
        id INTEGER PRIMARY KEY AUTOINCREMENT, tournament BIGINT NOT NULL, player BIGINT NOT NULL, name TEXT NOT NULL,
        speaks TEXT, size BIGINT NOT NULL, received BIGINT NOT NULL DEFAULT 0,
        touched_at BIGINT NOT NULL, version INTEGER);
CREATE TABLE games (
        id INTEGER PRIMARY KEY AUTOINCREMENT, x_id BIGINT NOT NULL, o_id BIGINT NOT NULL, x TEXT NOT NULL, o TEXT NOT NULL,
        rules TEXT NOT NULL, clock TEXT NOT NULL, rated INTEGER NOT NULL, tournament TEXT,
        started_at BIGINT NOT NULL, ended_at BIGINT, result TEXT, reason TEXT, log BLOB,
        draw_side TEXT, draw_until_ply INTEGER, opening_plies INTEGER NOT NULL DEFAULT 0, draw_declined INTEGER NOT NULL DEFAULT 0, rematch BIGINT, unrated TEXT, crashed INTEGER NOT NULL DEFAULT 0, fatal_wait_ms BIGINT, fatal_connected INTEGER, corrected TEXT, correction TEXT, x_version INTEGER, o_version INTEGER, last_wait_ms BIGINT, continues BIGINT, continued_in BIGINT, room TEXT);
INSERT INTO "games" VALUES(1,1,2,'alpha','beta','standard','5m+3s',1,NULL,1800000000000,1800000000000,'o','line',X'110000000049000000000D0000000025000000000C0000000022000000004600000000450000000039000000001C000000000E000000002D0000000006000000003D000000004300000000240000000008000000004D0000000031000000002A0000000036000000000200000000120000000000000000000100000000420000000020000000002E000000002F00000000160000000029000000003000000000210000000038000000001A000000004C000000002B0000000047000000004A0000000015000000001D0000000014000000001900000000410000000013000000002C0000000050000000004800000000040000000028000000004F00000000400000000017000000003400000000440000000035000000004B000000001F0000000032000000003300000000',NULL,NULL,0,0,NULL,NULL,0,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "games" VALUES(2,2,1,'beta','alpha','standard','5m+3s',1,'cup',1800000000000,1800000000000,'x','resign',X'',NULL,NULL,0,0,NULL,NULL,0,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "games" VALUES(3,1,2,'alpha','beta','standard','5m+3s',1,'cup',1800000000000,NULL,NULL,NULL,NULL,NULL,NULL,0,0,NULL,NULL,0,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
CREATE TABLE helpers (
        tournament BIGINT NOT NULL, name TEXT NOT NULL, token_hash BLOB NOT NULL UNIQUE,
        PRIMARY KEY (tournament, name));
CREATE TABLE identity (id INTEGER PRIMARY KEY, pem TEXT NOT NULL, fingerprint TEXT NOT NULL);
CREATE TABLE incidents (
        id INTEGER PRIMARY KEY AUTOINCREMENT, game BIGINT NOT NULL, happened_at BIGINT NOT NULL, ply INTEGER NOT NULL,
        side TEXT NOT NULL, kind TEXT NOT NULL);
CREATE TABLE journal (id INTEGER PRIMARY KEY, entries BLOB NOT NULL);
INSERT INTO "journal" VALUES(1,X'0100000000000000001100000000');
INSERT INTO "journal" VALUES(2,X'0100000000000000014900000000');
INSERT INTO "journal" VALUES(3,X'0100000000000000020D00000000');
INSERT INTO "journal" VALUES(4,X'0100000000000000032500000000');
INSERT INTO "journal" VALUES(5,X'0100000000000000040C00000000');
INSERT INTO "journal" VALUES(6,X'0100000000000000052200000000');
INSERT INTO "journal" VALUES(7,X'0100000000000000064600000000');
INSERT INTO "journal" VALUES(8,X'0100000000000000074500000000');
INSERT INTO "journal" VALUES(9,X'0100000000000000083900000000');
INSERT INTO "journal" VALUES(10,X'0100000000000000091C00000000');
INSERT INTO "journal" VALUES(11,X'01000000000000000A0E00000000');
INSERT INTO "journal" VALUES(12,X'01000000000000000B2D00000000');
INSERT INTO "journal" VALUES(13,X'01000000000000000C0600000000');
INSERT INTO "journal" VALUES(14,X'01000000000000000D3D00000000');
INSERT INTO "journal" VALUES(15,X'01000000000000000E4300000000');
INSERT INTO "journal" VALUES(16,X'01000000000000000F2400000000');
INSERT INTO "journal" VALUES(17,X'0100000000000000100800000000');
INSERT INTO "journal" VALUES(18,X'0100000000000000114D00000000');
INSERT INTO "journal" VALUES(19,X'0100000000000000123100000000');
INSERT INTO "journal" VALUES(20,X'0100000000000000132A00000000');
INSERT INTO "journal" VALUES(21,X'0100000000000000143600000000');
INSERT INTO "journal" VALUES(22,X'0100000000000000150200000000');
INSERT INTO "journal" VALUES(23,X'0100000000000000161200000000');
INSERT INTO "journal" VALUES(24,X'0100000000000000170000000000');
INSERT INTO "journal" VALUES(25,X'0100000000000000180100000000');
INSERT INTO "journal" VALUES(26,X'0100000000000000194200000000');
INSERT INTO "journal" VALUES(27,X'01000000000000001A2000000000');
INSERT INTO "journal" VALUES(28,X'01000000000000001B2E00000000');
INSERT INTO "journal" VALUES(29,X'01000000000000001C2F00000000');
INSERT INTO "journal" VALUES(30,X'01000000000000001D1600000000');
INSERT INTO "journal" VALUES(31,X'01000000000000001E2900000000');
INSERT INTO "journal" VALUES(32,X'01000000000000001F3000000000');
INSERT INTO "journal" VALUES(33,X'0100000000000000202100000000');
INSERT INTO "journal" VALUES(34,X'0100000000000000213800000000');
INSERT INTO "journal" VALUES(35,X'0100000000000000221A00000000');
INSERT INTO "journal" VALUES(36,X'0100000000000000234C00000000');
INSERT INTO "journal" VALUES(37,X'0100000000000000242B00000000');
INSERT INTO "journal" VALUES(38,X'0100000000000000254700000000');
INSERT INTO "journal" VALUES(39,X'0100000000000000264A00000000');
INSERT INTO "journal" VALUES(40,X'0100000000000000271500000000');
INSERT INTO "journal" VALUES(41,X'0100000000000000281D00000000');
INSERT INTO "journal" VALUES(42,X'0100000000000000291400000000');
INSERT INTO "journal" VALUES(43,X'01000000000000002A1900000000');
INSERT INTO "journal" VALUES(44,X'01000000000000002B4100000000');
INSERT INTO "journal" VALUES(45,X'01000000000000002C1300000000');
INSERT INTO "journal" VALUES(46,X'01000000000000002D2C00000000');
INSERT INTO "journal" VALUES(47,X'01000000000000002E5000000000');
INSERT INTO "journal" VALUES(48,X'01000000000000002F4800000000');
INSERT INTO "journal" VALUES(49,X'0100000000000000300400000000');
INSERT INTO "journal" VALUES(50,X'0100000000000000312800000000');
INSERT INTO "journal" VALUES(51,X'0100000000000000324F00000000');
INSERT INTO "journal" VALUES(52,X'0100000000000000334000000000');
INSERT INTO "journal" VALUES(53,X'0100000000000000341700000000');
INSERT INTO "journal" VALUES(54,X'0100000000000000353400000000');
INSERT INTO "journal" VALUES(55,X'0100000000000000364400000000');
INSERT INTO "journal" VALUES(56,X'0100000000000000373500000000');
INSERT INTO "journal" VALUES(57,X'0100000000000000384B00000000');
INSERT INTO "journal" VALUES(58,X'0100000000000000391F00000000');
INSERT INTO "journal" VALUES(59,X'01000000000000003A3200000000');
INSERT INTO "journal" VALUES(60,X'01000000000000003B3300000000');
INSERT INTO "journal" VALUES(61,X'03000000000000000028F0000000');
INSERT INTO "journal" VALUES(62,X'0300000000000000012400000000');
CREATE TABLE league_history (
        tournament BIGINT NOT NULL, seed INTEGER NOT NULL, fitted_at BIGINT NOT NULL,
        version INTEGER NOT NULL, rating INTEGER NOT NULL, error INTEGER NOT NULL,
        PRIMARY KEY (tournament, seed, fitted_at)) WITHOUT ROWID;
CREATE TABLE league_scores (
        id INTEGER PRIMARY KEY AUTOINCREMENT, tournament BIGINT NOT NULL, first_seed INTEGER NOT NULL,
        second_seed INTEGER NOT NULL, first_version INTEGER NOT NULL,
        second_version INTEGER NOT NULL, marks TEXT NOT NULL, times BIGINT NOT NULL);
CREATE TABLE members (
        id INTEGER PRIMARY KEY AUTOINCREMENT, tournament BIGINT NOT NULL, player BIGINT NOT NULL, person BIGINT,
        in_team INTEGER NOT NULL, entrant TEXT NOT NULL, name TEXT NOT NULL DEFAULT '',
        number TEXT NOT NULL DEFAULT '', address TEXT NOT NULL DEFAULT '', details TEXT NOT NULL,
        file BIGINT NOT NULL DEFAULT 0, made_account INTEGER NOT NULL DEFAULT 0,
        added_by BIGINT NOT NULL DEFAULT 0, removed_by BIGINT,
        name_key TEXT NOT NULL DEFAULT '');
CREATE TABLE nodes (
        id INTEGER PRIMARY KEY AUTOINCREMENT, seen_at BIGINT NOT NULL, steady_since BIGINT NOT NULL,
        batch BIGINT NOT NULL DEFAULT 0);
INSERT INTO "nodes" VALUES(1,1800000000000,1800000000000,0);
CREATE TABLE notices (
        tournament BIGINT PRIMARY KEY, posted_at BIGINT NOT NULL, text TEXT NOT NULL);
CREATE TABLE pairings (
        id INTEGER PRIMARY KEY AUTOINCREMENT, tournament BIGINT NOT NULL, round INTEGER NOT NULL, board INTEGER NOT NULL,
        first_seed INTEGER NOT NULL, second_seed INTEGER, games TEXT NOT NULL,
        state TEXT NOT NULL, winner INTEGER, first_away_at BIGINT, second_away_at BIGINT, first_version INTEGER NOT NULL DEFAULT 0, second_version INTEGER NOT NULL DEFAULT 0, clock TEXT NOT NULL DEFAULT '', spare TEXT NOT NULL DEFAULT '[]');
INSERT INTO "pairings" VALUES(1,1,1,1,1,2,'[["1",2,"resign"],[null,3,null]]','playing',NULL,NULL,NULL,0,0,'5m+3s','[]');
CREATE TABLE people (id INTEGER PRIMARY KEY AUTOINCREMENT, token_hash BLOB UNIQUE, session BIGINT);
CREATE TABLE players (
        id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL, token_hash BLOB NOT NULL UNIQUE,
        registered INTEGER NOT NULL, human INTEGER NOT NULL, named INTEGER NOT NULL,
        node BIGINT NOT NULL DEFAULT 0, session BIGINT, address TEXT NOT NULL DEFAULT '',
        seen_at BIGINT NOT NULL, clock_from BIGINT NOT NULL DEFAULT 0,
        playing INTEGER NOT NULL DEFAULT 0, balance INTEGER NOT NULL DEFAULT 0,
        last_opponent BIGINT NOT NULL DEFAULT 0, house INTEGER NOT NULL DEFAULT 0, former_names TEXT NOT NULL DEFAULT '', left_at BIGINT NOT NULL DEFAULT 0, absence_due_at BIGINT, looking INTEGER NOT NULL DEFAULT 1);
INSERT INTO "players" VALUES(1,'alpha',X'9116E4DD9F8EBE268A917276EC6AAF63E8F82EEDF991DFF1E72023859F301703',1,0,1,1,4294967297,'127.0.0.1',1800000000000,0,1,1,2,0,'',0,1,1);
INSERT INTO "players" VALUES(2,'beta',X'6E0F6464B1940AF93538358678A2A6CF81EABB11035E7BA2E647BCAE6B57B0DC',1,1,1,1,4294967298,'127.0.0.1',1800000000000,0,1,-1,1,0,'',0,1,1);
INSERT INTO "players" VALUES(3,'guest-a67cd8',X'DCB9D8B59515923D3EE86A1819F6592EFB68DC0EAA0CD78FDF51018F57C4EEED',0,0,0,1,4294967299,'127.0.0.1',1800000000000,0,0,0,0,0,'',0,NULL,1);
INSERT INTO "players" VALUES(4,'spoiler',X'EFDE676A92DF5C89440752F9500B2BD99BD026136BB0E9106D1275B8F8F1EE17',0,0,1,1,NULL,'127.0.0.1',1800000000000,0,0,0,0,0,'',0,NULL,1);
CREATE TABLE rated_pairs (
        low BIGINT NOT NULL, high BIGINT NOT NULL, since BIGINT NOT NULL, games INTEGER NOT NULL,
        PRIMARY KEY (low, high)) WITHOUT ROWID;
CREATE TABLE rating_changes (
        player BIGINT NOT NULL, game BIGINT NOT NULL, old_rating DOUBLE PRECISION NOT NULL,
        rating DOUBLE PRECISION NOT NULL, deviation DOUBLE PRECISION NOT NULL, rules TEXT NOT NULL DEFAULT 'standard',
        PRIMARY KEY (player, game)) WITHOUT ROWID;
INSERT INTO "rating_changes" VALUES(1,1,1500.0,1.33778799852965448737e+03,2.90230507782238646543e+02,'standard');
INSERT INTO "rating_changes" VALUES(1,2,1.33778799852965448737e+03,1.27983974326941824981e+03,2.60273169095349601312e+02,'standard');
INSERT INTO "rating_changes" VALUES(2,1,1500.0,1.66221200147034551264e+03,2.90230507782238646543e+02,'standard');
INSERT INTO "rating_changes" VALUES(2,2,1.66221200147034551264e+03,1.72016025673058175018e+03,2.60273169095349601312e+02,'standard');
CREATE TABLE ratings (
        player BIGINT NOT NULL, rules TEXT NOT NULL, human INTEGER NOT NULL,
        rating DOUBLE PRECISION NOT NULL, deviation DOUBLE PRECISION NOT NULL,
        volatility DOUBLE PRECISION NOT NULL, played_at BIGINT NOT NULL,
        wins BIGINT NOT NULL, draws BIGINT NOT NULL, losses BIGINT NOT NULL,
        PRIMARY KEY (player, rules)) WITHOUT ROWID;
INSERT INTO "ratings" VALUES(1,'standard',0,1.27983974326941824981e+03,2.60273169095349601312e+02,5.99975733210022441066e-02,1800000000000,0,0,2);
INSERT INTO "ratings" VALUES(2,'standard',1,1.72016025673058175018e+03,2.60273169095349601312e+02,5.99975733210022441066e-02,1800000000000,2,0,0);
CREATE TABLE rerated (
        player BIGINT NOT NULL, rules TEXT NOT NULL, rating DOUBLE PRECISION NOT NULL,
        deviation DOUBLE PRECISION NOT NULL, volatility DOUBLE PRECISION NOT NULL,
        played_at BIGINT NOT NULL, PRIMARY KEY (player, rules)) WITHOUT ROWID;
CREATE TABLE rerating (ended_at BIGINT NOT NULL, game BIGINT NOT NULL);
CREATE TABLE reviews (id INTEGER PRIMARY KEY AUTOINCREMENT, game BIGINT NOT NULL UNIQUE, asker BIGINT NOT NULL, body BLOB, analysed INTEGER, record BLOB);
CREATE TABLE rivalries (
        player BIGINT NOT NULL, opponent BIGINT NOT NULL,
        wins BIGINT NOT NULL, draws BIGINT NOT NULL, losses BIGINT NOT NULL,
        PRIMARY KEY (player, opponent)) WITHOUT ROWID;
INSERT INTO "rivalries" VALUES(1,2,0,0,2);
INSERT INTO "rivalries" VALUES(2,1,2,0,0);
CREATE TABLE sandboxes (
        tournament BIGINT NOT NULL, first_at BIGINT NOT NULL, sandbox TEXT NOT NULL);
CREATE TABLE schema_version (version INTEGER NOT NULL);
INSERT INTO "schema_version" VALUES(1);
INSERT INTO "schema_version" VALUES(2);
INSERT INTO "schema_version" VALUES(3);
CREATE TABLE seats (
        player BIGINT NOT NULL, game BIGINT NOT NULL, PRIMARY KEY (player, game)) WITHOUT ROWID;
INSERT INTO "seats" VALUES(1,3);
INSERT INTO "seats" VALUES(2,3);
CREATE TABLE seeks (
        id INTEGER PRIMARY KEY AUTOINCREMENT, player BIGINT NOT NULL, human INTEGER NOT NULL, room TEXT NOT NULL,
        rated INTEGER NOT NULL, rules TEXT NOT NULL, clock TEXT NOT NULL, side TEXT NOT NULL,
        opponent TEXT NOT NULL, rating DOUBLE PRECISION NOT NULL, made_at BIGINT NOT NULL, shape TEXT NOT NULL DEFAULT '', due_at BIGINT);
CREATE TABLE sign_in_codes (
        stands_for BLOB PRIMARY KEY, code_hash BLOB NOT NULL, expires_at BIGINT NOT NULL);
CREATE TABLE sign_in_requests (
        number BIGINT PRIMARY KEY, token_hash BLOB NOT NULL, name TEXT NOT NULL,
        address TEXT NOT NULL, asked_at BIGINT NOT NULL, refused INTEGER NOT NULL DEFAULT 0);
CREATE TABLE stages (
        stage BIGINT NOT NULL, source BIGINT NOT NULL, PRIMARY KEY (stage, source)) WITHOUT ROWID;
CREATE TABLE switches (name TEXT PRIMARY KEY, value BIGINT NOT NULL);
CREATE TABLE test_games (
        id INTEGER PRIMARY KEY AUTOINCREMENT, tournament BIGINT NOT NULL, player BIGINT NOT NULL, asked_at BIGINT NOT NULL,
        asked_by TEXT NOT NULL, file BIGINT NOT NULL, file_name TEXT NOT NULL,
        sha256 TEXT NOT NULL, version INTEGER, against TEXT NOT NULL, side TEXT NOT NULL,
        opening BLOB NOT NULL, language TEXT, attempts INTEGER NOT NULL DEFAULT 0,
        ended INTEGER NOT NULL DEFAULT 0, problem TEXT, report BLOB);
CREATE TABLE test_turns (
        player BIGINT PRIMARY KEY, last_turn BIGINT NOT NULL DEFAULT 0,
        repaid_at BIGINT NOT NULL DEFAULT 0);
CREATE TABLE totals (
        name TEXT NOT NULL, shard INTEGER NOT NULL, amount BIGINT NOT NULL,
        PRIMARY KEY (name, shard)) WITHOUT ROWID;
INSERT INTO "totals" VALUES('games',0,1);
CREATE TABLE tournament_log (
        id INTEGER PRIMARY KEY AUTOINCREMENT, tournament BIGINT NOT NULL, done_at BIGINT NOT NULL,
        action TEXT NOT NULL, subject TEXT NOT NULL, note TEXT NOT NULL, done_by TEXT NOT NULL DEFAULT '', player BIGINT, other BIGINT, detail TEXT NOT NULL DEFAULT '', replaced TEXT, undone INTEGER NOT NULL DEFAULT 0);
INSERT INTO "tournament_log" VALUES(1,1,1800000000000,'create','','round-robin','',NULL,NULL,'',NULL,0);
INSERT INTO "tournament_log" VALUES(2,1,1800000000000,'start','','2 entrants','',NULL,NULL,'',NULL,0);
CREATE TABLE tournament_openings (
        tournament BIGINT NOT NULL, number INTEGER NOT NULL, moves BLOB NOT NULL,
        PRIMARY KEY (tournament, number)) WITHOUT ROWID;
CREATE TABLE tournaments (
        id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL, title TEXT NOT NULL, format TEXT NOT NULL,
        rules TEXT NOT NULL, clock TEXT NOT NULL, games_per_pairing INTEGER NOT NULL,
        duration_ms BIGINT NOT NULL, round_break_ms BIGINT NOT NULL, no_show_ms BIGINT NOT NULL,
        entry TEXT NOT NULL, rated INTEGER NOT NULL, rounds INTEGER, starts_at BIGINT,
        status TEXT NOT NULL DEFAULT 'open', ended INTEGER NOT NULL DEFAULT 0,
        round INTEGER NOT NULL DEFAULT 0, seated INTEGER NOT NULL DEFAULT 0,
        games_done BIGINT NOT NULL DEFAULT 0,
        games_total BIGINT, started_at BIGINT NOT NULL DEFAULT 0, ends_at BIGINT,
        running_at BIGINT NOT NULL DEFAULT 0, revision BIGINT NOT NULL DEFAULT 0, group_count INTEGER NOT NULL DEFAULT 0, third_place INTEGER NOT NULL DEFAULT 0, openings INTEGER NOT NULL DEFAULT 0, hosted INTEGER NOT NULL DEFAULT 0, deadline_at BIGINT, entered INTEGER NOT NULL DEFAULT 0, amended BIGINT NOT NULL DEFAULT 0, fitted_at BIGINT NOT NULL DEFAULT 0, fitted_games BIGINT NOT NULL DEFAULT 0, planned_rounds INTEGER, stage_top INTEGER, stage_size INTEGER, seeds_fixed INTEGER NOT NULL DEFAULT 0, overtime INTEGER NOT NULL DEFAULT 0, for_people INTEGER NOT NULL DEFAULT 0, checked BIGINT NOT NULL DEFAULT 0, published INTEGER, code TEXT NOT NULL DEFAULT '', allow_engine INTEGER NOT NULL DEFAULT 0, default_games INTEGER NOT NULL DEFAULT 0, replaces BIGINT);
INSERT INTO "tournaments" VALUES(1,'cup','cup','round-robin','standard','5m+3s',2,1800000,0,60000,'open',1,NULL,NULL,'running',0,1,2,1,2,1800000000000,NULL,0,5,0,0,0,0,NULL,2,0,0,0,1,NULL,NULL,0,1,0,0,1,'',0,0,NULL);
CREATE TABLE unlisted_players (player BIGINT PRIMARY KEY) WITHOUT ROWID;
CREATE TABLE versions (
        id INTEGER PRIMARY KEY AUTOINCREMENT, tournament BIGINT NOT NULL, player BIGINT NOT NULL, number INTEGER NOT NULL,
        made_at BIGINT NOT NULL, file BIGINT, file_name TEXT NOT NULL, size BIGINT NOT NULL,
        sha256 TEXT NOT NULL, state TEXT NOT NULL, language TEXT, speaks TEXT,
        attempts INTEGER NOT NULL DEFAULT 0, words TEXT NOT NULL DEFAULT '', handed_in_by TEXT NOT NULL DEFAULT '', chosen INTEGER NOT NULL DEFAULT 0, switches INTEGER NOT NULL DEFAULT 0, tools TEXT, fingerprints TEXT NOT NULL DEFAULT '[]');
CREATE TABLE worker_tokens (name TEXT PRIMARY KEY, token_hash BLOB NOT NULL UNIQUE);
CREATE TABLE workers (
        id INTEGER PRIMARY KEY AUTOINCREMENT, secret TEXT NOT NULL UNIQUE, token TEXT NOT NULL, name TEXT NOT NULL,
        languages TEXT NOT NULL, problem TEXT, seen_at BIGINT NOT NULL,
        games BIGINT NOT NULL DEFAULT 0, lease TEXT UNIQUE, leased_at BIGINT NOT NULL DEFAULT 0,
        tournament BIGINT, build BIGINT, pairing BIGINT, slot INTEGER, first_version INTEGER,
        second_version INTEGER, game BIGINT, test_game BIGINT, sandbox TEXT);
CREATE UNIQUE INDEX players_by_name ON players (lower(name));
CREATE INDEX players_online ON players (lower(name)) WHERE session IS NOT NULL;
CREATE INDEX guests_away ON players (seen_at) WHERE registered = 0 AND session IS NULL;
CREATE INDEX games_live ON games (id) WHERE result IS NULL;
CREATE INDEX games_by_x ON games (lower(x), id);
CREATE INDEX games_by_o ON games (lower(o), id);
CREATE INDEX games_by_tournament ON games (lower(tournament), id)
        WHERE tournament IS NOT NULL;
CREATE INDEX seeks_by_player ON seeks (player);
CREATE INDEX challenges_by_challenger ON challenges (challenger);
CREATE INDEX challenges_by_target ON challenges (target);
CREATE INDEX ratings_by_rank ON ratings (rules, human, rating);
CREATE INDEX rivalries_by_games ON rivalries (player, (wins + draws + losses), opponent);
CREATE UNIQUE INDEX tournaments_by_name ON tournaments (lower(name));
CREATE INDEX tournaments_by_age ON tournaments (ended, id);
CREATE INDEX entrants_by_player ON entrants (player);
CREATE INDEX entrants_to_tell ON entrants (told_at) WHERE told_at IS NOT NULL;
CREATE INDEX pairings_in_order ON pairings (tournament, id);
CREATE INDEX pairings_by_state ON pairings (state, tournament);
CREATE INDEX tournament_log_in_order ON tournament_log (tournament, id);
CREATE INDEX players_absent ON players (absence_due_at) WHERE absence_due_at IS NOT NULL;
CREATE INDEX addresses_by_age ON players (seen_at) WHERE address != '' AND session IS NULL;
CREATE INDEX seeks_in_rooms ON seeks (room, id) WHERE room != '';
CREATE INDEX seeks_listed ON seeks (id) WHERE room = '';
CREATE INDEX seeks_by_shape ON seeks (rated, shape, rating, id) WHERE room = '';
CREATE INDEX seeks_by_clock ON seeks (rated, shape, clock, rating, id) WHERE room = '';
CREATE INDEX seeks_due ON seeks (due_at) WHERE due_at IS NOT NULL;
CREATE INDEX challenges_due ON challenges (expires_at);
CREATE INDEX rated_pairs_by_age ON rated_pairs (since);
CREATE INDEX games_on_ladder ON games (id)
        WHERE result IS NULL AND rated = 1 AND tournament IS NULL;
CREATE INDEX incidents_by_game ON incidents (game, side, id);
CREATE INDEX rating_changes_by_rules ON rating_changes (player, rules, game);
CREATE INDEX ratings_settled ON ratings (rules, human, rating) WHERE deviation <= 110;
CREATE INDEX entrants_by_seed ON entrants (tournament, seed);
CREATE INDEX entrants_by_name ON entrants (tournament, lower(name));
CREATE INDEX corrections_in_order ON tournament_log (tournament, id) WHERE action = 'correct';
CREATE INDEX stages_by_source ON stages (source);
CREATE UNIQUE INDEX league_scores_by_pair ON league_scores
        (tournament, first_seed, second_seed, first_version, second_version, marks);
CREATE INDEX league_scores_in_order ON league_scores (tournament, id);
CREATE INDEX display_names_by_name ON display_names (lower(name), player);
CREATE INDEX display_names_by_key ON display_names (key);
CREATE INDEX files_by_team ON files (player, tournament, id);
CREATE INDEX files_by_tournament ON files (tournament);
CREATE INDEX files_unfinished ON files (touched_at) WHERE version IS NULL;
CREATE UNIQUE INDEX versions_by_team ON versions (tournament, player, number);
CREATE INDEX versions_by_player ON versions (player);
CREATE INDEX versions_to_build ON versions (id) WHERE state = 'waiting';
CREATE INDEX bot_reports_by_team ON bot_reports (player, tournament, game);
CREATE INDEX bot_reports_with_text ON bot_reports (player, tournament, loss, game)
        WHERE stderr IS NOT NULL;
CREATE INDEX reviews_queued ON reviews (id) WHERE body IS NULL;
CREATE INDEX tournaments_to_check ON tournaments (id) WHERE amended != checked;
CREATE UNIQUE INDEX pairings_by_board ON pairings (tournament, round, board)
        WHERE state != 'aside';
CREATE INDEX entrants_by_wait ON entrants (pairing, tournament, idle_since, seed);
CREATE INDEX entrants_by_games ON entrants (pairing, tournament, version_games, seed);
CREATE INDEX tournament_log_by_player ON tournament_log (player) WHERE player IS NOT NULL;
CREATE INDEX games_by_room ON games (room, id) WHERE room IS NOT NULL;
CREATE INDEX games_rated ON games (ended_at, id) WHERE rated = 1 AND result != 'void';
CREATE INDEX members_by_tournament ON members (tournament, player);
CREATE INDEX members_by_player ON members (player);
CREATE INDEX members_by_person ON members (person);
CREATE INDEX members_by_number ON members (number);
CREATE INDEX members_by_address ON members (address);
CREATE INDEX members_by_name_key ON members (name_key);
CREATE INDEX members_by_file ON members (file);
CREATE INDEX display_names_by_look ON display_names (look);
CREATE INDEX players_by_look ON players (
        replace(lower(replace(replace(replace(name, 'I', 'l'), '1', 'l'), '0', 'o')), 'rn', 'm'))
        WHERE named = 1;
CREATE INDEX players_renamed ON players (id) WHERE former_names != '';
CREATE INDEX earlier_names_by_player ON earlier_names (player, id);
CREATE INDEX device_tokens_by_owner ON device_tokens (stands_for, id);
CREATE INDEX sign_in_codes_by_code ON sign_in_codes (code_hash);
CREATE INDEX sandboxes_by_tournament ON sandboxes (tournament);
CREATE UNIQUE INDEX drafts_by_team ON drafts (player, tournament, name);
CREATE INDEX test_games_by_team ON test_games (player, tournament, id);
CREATE INDEX test_games_to_play ON test_games (id) WHERE ended = 0;
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('nodes',1);
INSERT INTO "sqlite_sequence" VALUES('players',4);
INSERT INTO "sqlite_sequence" VALUES('audit',1);
INSERT INTO "sqlite_sequence" VALUES('seeks',1);
INSERT INTO "sqlite_sequence" VALUES('games',3);
INSERT INTO "sqlite_sequence" VALUES('tournaments',1);
INSERT INTO "sqlite_sequence" VALUES('tournament_log',2);
INSERT INTO "sqlite_sequence" VALUES('pairings',1);
INSERT INTO "sqlite_sequence" VALUES('members',0);
COMMIT;
