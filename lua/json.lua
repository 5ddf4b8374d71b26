-- JSON. `hs.json` cannot write `{}` or null, shifts arrays that hold null, and fails silently.

local text = require("text")

local json = {}

local MAX_DEPTH = 200
local EXACT = 2 ^ 53
local ARRAY, ENCODED = {}, {}

---Null where nil cannot stand. Decoding leaves an object's null members out instead.
json.null = {}

---Marks a table as an array, which matters only while it is empty.
---@generic T: table
---@param items T
---@return T
function json.array(items)
  return setmetatable(items, ARRAY)
end

---@param value table
---@return boolean
function json.is_array(value)
  return value[1] ~= nil or getmetatable(value) == ARRAY
end

---An array whose items are JSON text already.
---@param items string[]
---@return table
function json.encoded_array(items)
  return setmetatable(items, ENCODED)
end

---@type table<string, string>
local ESCAPES = { ['"'] = '\\"', ["\\"] = "\\\\", ["\n"] = "\\n", ["\t"] = "\\t" }
for code = 0, 31 do
  ESCAPES[string.char(code)] = ESCAPES[string.char(code)] or ("\\u%04x"):format(code)
end

---@param bytes string
---@return string
local function encode_string(bytes)
  return '"' .. text.repair(bytes):gsub('[\0-\31"\\]', ESCAPES) .. '"'
end

---@param number number
---@return string
local function encode_number(number)
  if math.type(number) == "integer" or (number % 1 == 0 and math.abs(number) <= EXACT) then
    return ("%d"):format(number)
  elseif number ~= number or math.abs(number) == math.huge then
    return "null"
  end
  local digits = ("%.15g"):format(number)
  if tonumber(digits) ~= number then
    digits = ("%.17g"):format(number)
  end
  -- The user's config may have set a locale with a decimal comma.
  return (digits:gsub(",", "."))
end

---Keys are few, and every node repeats them.
---@type table<string, string>
local encoded_keys = {}

---Invalid UTF-8 is replaced, and a number that is not finite becomes null.
---@param value any
---@return string
function json.encode(value)
  local kind = type(value)
  if kind == "string" then
    return encode_string(value)
  elseif kind == "number" then
    return encode_number(value)
  elseif kind == "boolean" then
    return tostring(value)
  elseif kind ~= "table" or value == json.null then
    return "null"
  elseif getmetatable(value) == ENCODED then
    return "[" .. table.concat(value, ",") .. "]"
  end
  local parts = {}
  if json.is_array(value) then
    for index = 1, #value do
      parts[index] = json.encode(value[index])
    end
    return "[" .. table.concat(parts, ",") .. "]"
  end
  for key, member in pairs(value) do
    encoded_keys[key] = encoded_keys[key] or encode_string(key) .. ":"
    parts[#parts + 1] = encoded_keys[key] .. json.encode(member)
  end
  return "{" .. table.concat(parts, ",") .. "}"
end

local UNESCAPES = { ['"'] = '"', ["\\"] = "\\", ["/"] = "/", b = "\b", f = "\f", n = "\n", r = "\r", t = "\t" }
local WORDS = { ["true"] = true, ["false"] = false, null = json.null }

---Never quotes the source, which may hold a password.
---@param holds any
---@param at integer
local function expect(holds, at)
  if not holds then
    error("invalid JSON at byte " .. at, 0)
  end
end

---@param source string
---@param at integer
---@return string next_byte The next one that is no white space; empty at the end.
---@return integer at
local function peek(source, at)
  at = source:find("[^ \t\r\n]", at) or #source + 1
  return source:sub(at, at), at
end

---@param source string
---@param at integer At the backslash.
---@return string character
---@return integer after
local function decode_escape(source, at)
  local plain = UNESCAPES[source:sub(at + 1, at + 1)]
  if plain then
    return plain, at + 2
  end
  local digits = source:match("^\\u(%x%x%x%x)", at)
  expect(digits, at)
  local unit = tonumber(digits, 16)
  if unit < 0xD800 or unit > 0xDFFF then
    return utf8.char(unit), at + 6
  end
  local low = source:match("^\\u([dD][c-fC-F]%x%x)", at + 6)
  expect(low and unit < 0xDC00, at)
  return utf8.char(0x10000 + (unit - 0xD800 << 10) + tonumber(low, 16) - 0xDC00), at + 12
end

---@param source string
---@param at integer At the opening quote.
---@return string
---@return integer after
local function decode_string(source, at)
  local parts = {}
  at = at + 1
  while true do
    local run, stop, after = source:match('^([^\0-\31"\\]*)(.?)()', at)
    parts[#parts + 1] = run
    if stop == '"' then
      return table.concat(parts), after
    end
    expect(stop == "\\", after - 1)
    parts[#parts + 1], at = decode_escape(source, after - 1)
  end
end

---@param source string
---@param at integer
---@return number
---@return integer after
local function decode_number(source, at)
  local after = source:match("^-?0()", at) or source:match("^-?[1-9][0-9]*()", at)
  expect(after, at)
  after = source:match("^%.[0-9]+()", after) or after
  after = source:match("^[eE][-+]?[0-9]+()", after) or after
  return assert(tonumber(source:sub(at, after - 1))), after
end

---@type fun(source: string, at: integer, depth: integer): any, integer
local decode_value

---@param source string
---@param at integer At the opening bracket.
---@param closer string
---@param decode_entry fun(at: integer): integer
---@return integer after
local function decode_entries(source, at, closer, decode_entry)
  local mark, start = peek(source, at + 1)
  if mark == closer then
    return start + 1
  end
  repeat
    mark, at = peek(source, decode_entry(at + 1))
    expect(mark == "," or mark == closer, at)
  until mark == closer
  return at + 1
end

function decode_value(source, from, depth)
  local mark, at = peek(source, from)
  expect(depth <= MAX_DEPTH, at)
  if mark == '"' then
    return decode_string(source, at)
  elseif mark == "[" then
    local items = json.array({})
    return items, decode_entries(source, at, "]", function(start)
      items[#items + 1], start = decode_value(source, start, depth + 1)
      return start
    end)
  elseif mark == "{" then
    local members = {}
    return members, decode_entries(source, at, "}", function(start)
      local key, after_key = decode_value(source, start, depth + 1)
      local colon, at_colon = peek(source, after_key)
      expect(type(key) == "string" and colon == ":", at_colon)
      local member, after = decode_value(source, at_colon + 1, depth + 1)
      members[key] = member
      if member == json.null then
        members[key] = nil
      end
      return after
    end)
  end
  local word = source:match("^[a-z]*", at)
  if WORDS[word] ~= nil then
    return WORDS[word], at + #word
  end
  return decode_number(source, at)
end

---Raises on malformed text.
---@param source string
---@return any
function json.decode(source)
  local value, after = decode_value(source, 1, 0)
  local rest, at = peek(source, after)
  expect(rest == "", at)
  return value
end

return json
