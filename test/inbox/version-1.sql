BEGIN TRANSACTION;
CREATE TABLE webhook_inbox_bodies (
  ref text NOT NULL,
  part integer NOT NULL,
  headers text,
  bytes blob NOT NULL,
  PRIMARY KEY (ref, part)
);
INSERT INTO "webhook_inbox_bodies" VALUES('0mvoxwmbk00003si32zdhxsm',0,'{"host":"127.0.0.1:39261","connection":"keep-alive","content-type":"application/json","bezanbecard-signature":"t=1793000000,v1=c9b2628209d04fb99e17aa1b5cbc341897e04200ad8eb905a593bf886f55bdef","accept":"*/*","accept-language":"*","sec-fetch-mode":"cors","user-agent":"node","accept-encoding":"gzip, deflate","content-length":"144"}',X'7B226964223A22646F6E65222C226F626A656374223A226576656E74222C2274797065223A227061796D656E742E737563636565646564222C226C6976656D6F6465223A747275652C2263726561746564223A313739333030303030302C2264617461223A7B226F626A656374223A7B226964223A227061795F646F6E65222C22616D6F756E74223A313030307D7D7D');
INSERT INTO "webhook_inbox_bodies" VALUES('0mvoxwmbk00007si32zdhxsm',0,'{"host":"127.0.0.1:39261","connection":"keep-alive","content-type":"application/json","bezanbecard-signature":"t=1793000000,v1=7f433ec85e42db82175127567409e4d9fa79b3600224d43ad8ce02128a2862be","accept":"*/*","accept-language":"*","sec-fetch-mode":"cors","user-agent":"node","accept-encoding":"gzip, deflate","content-length":"144"}',X'7B226964223A2264656164222C226F626A656374223A226576656E74222C2274797065223A227061796D656E742E737563636565646564222C226C6976656D6F6465223A747275652C2263726561746564223A313739333030303030302C2264617461223A7B226F626A656374223A7B226964223A227061795F64656164222C22616D6F756E74223A313030307D7D7D');
INSERT INTO "webhook_inbox_bodies" VALUES('0mvoxwmbk0000bsi32zdhxsm',0,'{"host":"127.0.0.1:39261","connection":"keep-alive","content-type":"application/json","bezanbecard-signature":"t=1793000000,v1=3a59b548a68a5a8f901e4ec791b9e069d715aba3245737fdc1d4ce7b357674a2","accept":"*/*","accept-language":"*","sec-fetch-mode":"cors","user-agent":"node","accept-encoding":"gzip, deflate","content-length":"8"}',X'6E6F74204A534F4E');
INSERT INTO "webhook_inbox_bodies" VALUES('0mvoxwmbk0000esi32zdhxsm',0,'{"host":"127.0.0.1:39261","connection":"keep-alive","content-type":"application/json","bezanbecard-signature":"t=1793000000,v1=3cef1189b93eafda4e0cc18bd4b1ea3bd1c205a88d0ba058ec398382d6e09dbc","accept":"*/*","accept-language":"*","sec-fetch-mode":"cors","user-agent":"node","accept-encoding":"gzip, deflate","content-length":"28"}',X'7B2274797065223A227061796D656E742E737563636565646564227D');
INSERT INTO "webhook_inbox_bodies" VALUES('0mvoxwmbk0000isi32zdhxsm',0,'{"host":"127.0.0.1:41847","connection":"keep-alive","content-type":"application/json","bezanbecard-signature":"t=1793000000,v1=2a711b0f21343101eb0dccc3f14705aced8d00599d6c4414094ba4eb98f608cc","accept":"*/*","accept-language":"*","sec-fetch-mode":"cors","user-agent":"node","accept-encoding":"gzip, deflate","content-length":"152"}',X'7B226964223A2277616974696E6720222C226F626A656374223A226576656E74222C2274797065223A227061796D656E742E737563636565646564222C226C6976656D6F6465223A747275652C2263726561746564223A313739333030303030302C2264617461223A7B226F626A656374223A7B226964223A227061795F77616974696E6720222C22616D6F756E74223A313030307D7D7D');
CREATE TABLE webhook_inbox_events (
  ref text NOT NULL,
  event_key text NOT NULL,
  provider text NOT NULL,
  tenant text,
  event_id text NOT NULL,
  type text NOT NULL,
  object_id text,
  reference text,
  exact text,
  state text NOT NULL,
  cause text,
  created_at integer,
  received_at integer NOT NULL,
  body_ref text,
  trace text,
  PRIMARY KEY (ref)
);
INSERT INTO "webhook_inbox_events" VALUES('0mvoxwmbk00004si32zdhxsm','12a024c0747fe1beee9bc8d744167dfa4986d257186d35864c9231e724c92761','bezanbecard',NULL,'done','payment.succeeded','pay_done',NULL,NULL,'routed',NULL,1793000000000,1793000000000,'0mvoxwmbk00003si32zdhxsm',NULL);
INSERT INTO "webhook_inbox_events" VALUES('0mvoxwmbk00008si32zdhxsm','627ede8de38b9c7444ad822c468d6f39d54b0383ce58200666c9ebc74c491bba','bezanbecard',NULL,'dead','payment.succeeded','pay_dead',NULL,NULL,'routed',NULL,1793000000000,1793000000000,'0mvoxwmbk00007si32zdhxsm',NULL);
INSERT INTO "webhook_inbox_events" VALUES('0mvoxwmbk0000csi32zdhxsm','eb09c42741b6e700041a30d3f5fcb58d21aef2401d0b93615728ab534d9dae7a','bezanbecard',NULL,'62b8125a6f6d924ec53345b5fcd58ca3ed3f5e7d51e2e146e5f1346508acce69','',NULL,NULL,NULL,'unreadable','the body is not valid JSON',NULL,1793000000000,'0mvoxwmbk0000bsi32zdhxsm',NULL);
INSERT INTO "webhook_inbox_events" VALUES('0mvoxwmbk0000fsi32zdhxsm','4760e17b1389d77dfd9a76ea3397c298386dae0dc463173dfdf5e0de2000e5c7','bezanbecard',NULL,'037a28d26e43090e2aaeeca8103db724765a77b05faf0302af60c8de22aaa852','payment.succeeded',NULL,NULL,NULL,'routed',NULL,NULL,1793000000000,'0mvoxwmbk0000esi32zdhxsm',NULL);
INSERT INTO "webhook_inbox_events" VALUES('0mvoxwmbk0000jsi32zdhxsm','a15a98df9dee2693c59c07a02f427bf0fabce760c3f9c431f87cd92f8a520742','bezanbecard',NULL,'waiting?…bd232d6632e216717c481e475eaa57aa387ba759ace022785ea0f6f535ac4bfd','payment.succeeded','pay_waiting?…1db817131cdb91cc8e4f45e7e817d77d5285bb0888d0f3913416af161e48aee4',NULL,'{"id":"waiting ","objectId":"pay_waiting "}','new',NULL,1793000000000,1793000000000,'0mvoxwmbk0000isi32zdhxsm',NULL);
CREATE TABLE webhook_inbox_migrations (
  version integer NOT NULL,
  PRIMARY KEY (version)
);
INSERT INTO "webhook_inbox_migrations" VALUES(1);
CREATE TABLE webhook_inbox_refusals (
  hour_at integer NOT NULL,
  provider text NOT NULL,
  reason text NOT NULL,
  total integer NOT NULL,
  PRIMARY KEY (hour_at, provider, reason)
);
CREATE TABLE webhook_inbox_runs (
  id text NOT NULL,
  event_ref text NOT NULL,
  handler text NOT NULL,
  state text NOT NULL,
  attempts integer NOT NULL,
  replayed_after integer NOT NULL,
  due_at integer,
  lease text,
  lease_until integer,
  serial_key text,
  sent_at integer NOT NULL,
  started_at integer,
  duration_ms integer,
  history text,
  PRIMARY KEY (id)
);
INSERT INTO "webhook_inbox_runs" VALUES('0myb6v4nw00006si32zdhxsm','0mvoxwmbk00004si32zdhxsm','ship','done',1,0,NULL,NULL,NULL,NULL,1793000000000,1798698867549,1,NULL);
INSERT INTO "webhook_inbox_runs" VALUES('0myb6v4oh0000asi32zdhxsm','0mvoxwmbk00008si32zdhxsm','ship','dead',1,0,NULL,NULL,NULL,NULL,1793000000000,1798698867570,NULL,'[{"attempt":1,"startedAt":1798698867571,"error":"NonRetryableError: out of stock","durationMs":1}]');
INSERT INTO "webhook_inbox_runs" VALUES('0myb6v4ox0000hsi32zdhxsm','0mvoxwmbk0000fsi32zdhxsm','ship','done',1,0,NULL,NULL,NULL,NULL,1793000000000,1798698867585,0,NULL);
CREATE TABLE webhook_inbox_state (
  name text NOT NULL,
  value text,
  owner text,
  locked_until integer,
  PRIMARY KEY (name)
);
INSERT INTO "webhook_inbox_state" VALUES('inbox-id','ce751ed429a78e1c',NULL,NULL);
INSERT INTO "webhook_inbox_state" VALUES('catch-up-origin:bezanbecard','1793000000000',NULL,NULL);
INSERT INTO "webhook_inbox_state" VALUES('prune','',NULL,1798698927559);
INSERT INTO "webhook_inbox_state" VALUES('keys-pruned-before','1785224000000',NULL,NULL);
CREATE TABLE webhook_inbox_workers (
  id text NOT NULL,
  subscriptions text NOT NULL,
  started_at integer NOT NULL,
  alive_until integer NOT NULL,
  PRIMARY KEY (id)
);
INSERT INTO "webhook_inbox_workers" VALUES('0myb6v4n600001si32zdhxsm','[{"name":"ship","names":["ship"],"topics":[{"types":["*"],"providers":["bezanbecard"]}]}]',1798698867523,1798698867615);
CREATE UNIQUE INDEX webhook_inbox_events_key ON webhook_inbox_events (event_key);
CREATE INDEX webhook_inbox_events_state ON webhook_inbox_events (state, ref);
CREATE INDEX webhook_inbox_events_provider ON webhook_inbox_events (provider, ref, state, type);
CREATE INDEX webhook_inbox_events_type ON webhook_inbox_events (type, ref, state, provider);
CREATE INDEX webhook_inbox_events_id ON webhook_inbox_events (event_id);
CREATE INDEX webhook_inbox_events_tenant ON webhook_inbox_events (tenant, ref) WHERE tenant IS NOT NULL;
CREATE INDEX webhook_inbox_events_object ON webhook_inbox_events (object_id) WHERE object_id IS NOT NULL;
CREATE INDEX webhook_inbox_events_reference ON webhook_inbox_events (reference) WHERE reference IS NOT NULL;
CREATE INDEX webhook_inbox_events_body ON webhook_inbox_events (body_ref) WHERE body_ref IS NOT NULL;
CREATE UNIQUE INDEX webhook_inbox_runs_event ON webhook_inbox_runs (event_ref, handler);
CREATE INDEX webhook_inbox_runs_state ON webhook_inbox_runs (state, event_ref) WHERE state <> 'done';
CREATE INDEX webhook_inbox_runs_due ON webhook_inbox_runs (handler, due_at) WHERE due_at IS NOT NULL;
CREATE INDEX webhook_inbox_runs_lease ON webhook_inbox_runs (lease_until) WHERE lease_until IS NOT NULL;
CREATE INDEX webhook_inbox_runs_serial ON webhook_inbox_runs (serial_key, sent_at, event_ref) WHERE serial_key IS NOT NULL;
COMMIT;
