-- `hs.base64`.

local native = require("sim.native")
local skin = require("sim.skin")

local base64 = {}

--- The real module never frees its input.
local leaked = {}

local encode = skin.strict("string|number", function(data)
  table.insert(leaked, " " .. data)
  return native.encodeBase64(tostring(data))
end)

function base64.encode(data, width)
  local text, lines = encode(data), {}
  if not width then
    return text
  end
  for from = 1, #text, width do
    lines[#lines + 1] = text:sub(from, from + width - 1)
  end
  return table.concat(lines, "\n")
end

function base64.decode(text)
  table.insert(leaked, " " .. text)
  local data = native.decodeBase64((text:gsub("[\r\n]", ""))) or ""
  if data == "" and native.options().base64_raises then
    error("NSInvalidArgumentException: no data to decode\n(\n\t0   CoreFoundation\n)", 2)
  end
  return data
end

return base64
