-- Sends the events of a file made by load.js: a template, then "<id> <signature>" on each line. None is sent twice.
local ids, signatures, sent, parts = {}, {}, 0, {}

function init(args)
  local lines = io.lines(args[1])
  local template = lines()
  local length = #template:gsub("@ID@", string.rep("0", 16))
  for part in (template .. "@ID@"):gmatch("(.-)@ID@") do parts[#parts + 1] = part end
  for line in lines do
    ids[#ids + 1], signatures[#signatures + 1] = line:match("(%S+) (%S+)")
  end
  head = "POST " .. wrk.path .. " HTTP/1.1\r\nHost: 127.0.0.1\r\nUser-Agent: Stripe/1.0\r\n" ..
    "Content-Type: application/json\r\nContent-Length: " .. length .. "\r\nStripe-Signature: "
end

function request()
  sent = sent + 1
  if sent > #ids then error("ran out of events") end
  return head .. signatures[sent] .. "\r\n\r\n" .. table.concat(parts, ids[sent])
end

function done(summary, latency)
  local errors = summary.errors
  io.write(string.format('{"replies":%d,"seconds":%f,"refused":%d,"failed":%d,"p50Ms":%f,"p99Ms":%f}\n',
    summary.requests, summary.duration / 1e6, errors.status, errors.connect + errors.read + errors.write + errors.timeout,
    latency:percentile(50) / 1000, latency:percentile(99) / 1000))
end
