-- The wrk side of workload.js. Arguments: a request with {n} in it, the depth, and the keys' walk.
local parts, depth, sent, keys, stride = {}, 1, 0, 1, 1

local function varied()
  local key = string.format("%09d", ((sent % keys) * stride) % keys)
  sent = sent + 1
  return table.concat(parts, key)
end

function init(args)
  depth, sent, keys, stride = tonumber(args[2]), tonumber(args[3]), tonumber(args[4]), tonumber(args[5])
  local text = string.rep(args[1], depth)
  for part in (text .. "{n}"):gmatch("(.-){n}") do parts[#parts + 1] = part end
  -- With request() defined, wrk calls Lua for each request. Without it, it asks wrk.format() once.
  if #parts > 1 then request = varied else wrk.format = function() return text end end
end

function done(summary, latency)
  local e = summary.errors
  io.write(string.format(
    '\n{"replies":%d,"micros":%d,"refused":%d,"failed":%d,"p50":%d,"p99":%d,"p999":%d}\n',
    summary.requests, summary.duration, e.status, e.connect + e.read + e.write + e.timeout,
    latency:percentile(50), latency:percentile(99), latency:percentile(99.9)))
end
