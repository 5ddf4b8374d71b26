-- The one-call digests of `hs.hash`: `SHA256` gives hex digits, `bSHA256` bytes.

local native = require("sim.native")
local skin = require("sim.skin")

local hash = {}

local checked = skin.strict("string", function(data)
  return data
end)

---@param byte string
---@return string
local function hex(byte)
  return ("%02x"):format(byte:byte())
end

for _, algorithm in ipairs({ "MD5", "SHA1", "SHA256", "SHA512" }) do
  local function binary(...)
    return native.digest(algorithm, table.concat(require("hs.fnutils").imap({ ... }, checked)))
  end
  hash["b" .. algorithm] = binary
  hash[algorithm] = function(...)
    return (binary(...):gsub(".", hex))
  end
end

return hash
