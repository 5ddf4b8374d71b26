-- UTF-8 text, treated exactly as the core treats it.

local text = {}

local REPLACEMENT = "\u{FFFD}"
local LONGEST_CHARACTER = 4

-- The beginnings of valid sequences. One that is cut short is replaced as a whole.
local BEGINNINGS = {
  "^\xE0[\xA0-\xBF]",
  "^[\xE1-\xEC\xEE\xEF][\x80-\xBF]",
  "^\xED[\x80-\x9F]",
  "^\xF0[\x90-\xBF][\x80-\xBF]?",
  "^[\xF1-\xF3][\x80-\xBF][\x80-\xBF]?",
  "^\xF4[\x80-\x8F][\x80-\xBF]?",
}

---@param bytes string
---@param at integer Where an invalid sequence starts.
---@return integer last Where the damage ends.
---@return integer count How many replacement characters stand for it.
local function damage(bytes, at)
  local _, last = bytes:find("^[\x80-\xC1\xF5-\xFF]+", at)
  if last then
    return last, last - at + 1
  end
  for _, beginning in ipairs(BEGINNINGS) do
    _, last = bytes:find(beginning, at)
    if last then
      return last, 1
    end
  end
  return at, 1
end

---Replaces what is not UTF-8, as Rust's `from_utf8_lossy` does.
---@param bytes string
---@return string
function text.repair(bytes)
  local _, invalid = utf8.len(bytes)
  if not invalid then
    return bytes
  end
  local parts, from = {}, 1
  while invalid do
    local last, count = damage(bytes, invalid)
    parts[#parts + 1] = bytes:sub(from, invalid - 1) .. REPLACEMENT:rep(count)
    from = last + 1
    _, invalid = utf8.len(bytes, from)
  end
  return table.concat(parts) .. bytes:sub(from)
end

---The first characters, repaired. The work depends on the limit and not on the length.
---@param bytes string
---@param limit integer
---@return string start
---@return boolean cut Whether there were more.
function text.cut(bytes, limit)
  if #bytes <= limit then
    return text.repair(bytes), false
  end
  local start = text.repair(bytes:sub(1, (limit + 1) * LONGEST_CHARACTER))
  local beyond = utf8.offset(start, limit + 1)
  if beyond and beyond <= #start then
    return start:sub(1, beyond - 1), true
  end
  return start, false
end

---The last characters, repaired.
---@param bytes string
---@param count integer
---@return string
function text.tail(bytes, count)
  local ending = text.repair(bytes:sub(-(count + 1) * LONGEST_CHARACTER))
  return ending:sub(utf8.offset(ending, -count) or 1)
end

---Lowers ASCII letters alone; `string.lower` would follow the user's locale.
---@param name string
---@return string
function text.fold(name)
  return (name:gsub("[A-Z]", function(letter)
    return string.char(letter:byte() + 32)
  end))
end

return text
