-- `hs.pasteboard`, for the general pasteboard. Only the first item can be read whole or written.

local native = require("sim.native")
local skin = require("sim.skin")
local unmodelled = require("sim.unmodelled")

local TEXT = "public.utf8-plain-text"

local pasteboard = {}

---@param name any
local function general(name)
  if name ~= nil then
    unmodelled.raise("a named pasteboard")
  end
end

function pasteboard.getContents(name)
  general(name)
  local text = native.readClipboard(TEXT)
  -- It crosses into Lua as a C string.
  return text and utf8.len(text) and text:match("^[^\0]*") or nil
end

function pasteboard.setContents(contents, name)
  general(name)
  return pasteboard.writeDataForUTI(TEXT, tostring(contents))
end

function pasteboard.clearContents(name)
  general(name)
  native.clearClipboard()
end

function pasteboard.changeCount(name)
  general(name)
  return native.changeCount()
end

pasteboard.allContentTypes = skin.strict("number|string|nil?", function(name)
  general(name)
  return native.clipboardTypes()
end)

function pasteboard.contentTypes(name)
  return pasteboard.allContentTypes(name)[1] or {}
end

pasteboard.pasteboardTypes = pasteboard.contentTypes

local read = skin.strict("number|string|nil string", function(name, kind)
  general(name)
  -- A promised file has no data until its app is asked to write it.
  return not kind:find("promise") and native.readClipboard(skin.repair(kind)) or nil
end)

function pasteboard.readDataForUTI(...)
  if select("#", ...) == 1 then
    return read(nil, ...)
  end
  return read(...)
end

local checkWrite = skin.strict("number|string|nil string string", general)

function pasteboard.writeDataForUTI(...)
  local arguments, add = table.pack(...), false
  local last = arguments[arguments.n]
  if arguments.n >= 3 and (last == nil or type(last) == "boolean") then
    add, arguments.n = last, arguments.n - 1
  end
  -- Index 0 stands for a name that was left out.
  checkWrite(table.unpack(arguments, arguments.n == 2 and 0 or 1, arguments.n))
  local kind, data = arguments[arguments.n - 1], arguments[arguments.n]
  if not add then
    native.clearClipboard()
  end
  native.addToClipboard(skin.repair(kind), data)
  return true
end

function pasteboard.readAllData(name)
  local contents = {}
  for _, kind in ipairs(pasteboard.contentTypes(name)) do
    contents[kind] = read(name, kind)
  end
  return contents
end

function pasteboard.writeAllData(name, contents)
  if contents == nil then
    name, contents = nil, name
  end
  pasteboard.clearContents(name)
  for kind, data in pairs(contents) do
    pasteboard.writeDataForUTI(kind, data, true)
  end
  return true
end

return pasteboard
