-- The clipboard. Hammerspoon can read and write all types of one item, but not several items.

local call = require("call")
local json = require("json")
local pasteboard = require("hs.pasteboard")

local clipboard = {}

---What is saved travels through the reply and the next request.
local MOST_BYTES = 8 << 20

---It travels in hexadecimal: see `backends/hammerspoon/clipboard.rs`.
---@type table<string, string>, table<string, string>
local TO_HEX, FROM_HEX = {}, {}
for code = 0, 255 do
  local byte, digits = string.char(code), ("%02x"):format(code)
  TO_HEX[byte], FROM_HEX[digits] = digits, byte
end

---@param written boolean
local function require_written(written)
  if not written then
    call.fail("failed", "the clipboard could not be written")
  end
end

---@return Output
function clipboard.clipboard_get()
  return { value = pasteboard.getContents() or json.null }
end

---@param op { text: string }
---@return Output
function clipboard.clipboard_set(op)
  call.dispatch()
  require_written(pasteboard.setContents(op.text))
  return { count = pasteboard.changeCount() }
end

---@return Output
function clipboard.clipboard_save()
  local items = pasteboard.allContentTypes()
  if #items > 1 then
    call.fail("unsupported", "Hammerspoon cannot put back a clipboard of several items")
  end
  local saved, bytes = {}, 0
  -- `readAllData` would add the legacy aliases of these types.
  for _, kind in ipairs(items[1] or {}) do
    call.require_work_time()
    local data = pasteboard.readDataForUTI(kind)
    if kind:find("[Pp]romise") then
      call.fail("unsupported", "the clipboard holds a promised file")
    end
    bytes = bytes + #(data or "")
    if bytes > MOST_BYTES then
      call.fail("unsupported", "the clipboard is too large for Hammerspoon to put back")
    end
    -- Nobody could paste a type without data either.
    saved[kind] = data and data:gsub(".", TO_HEX)
  end
  if items[1] and not next(saved) then
    call.fail("unsupported", "the clipboard holds data that its app does not hand over")
  end
  return { clipboard = json.array({ items[1] and saved }) }
end

---@param op { items: table<string, string>[], text: string, change_count: integer? }
---@return Output
function clipboard.clipboard_restore(op)
  local item = {}
  for kind, data in pairs(op.items[1] or {}) do
    item[kind] = data:gsub("..", FROM_HEX)
  end
  if pasteboard.getContents() ~= op.text or op.change_count and op.change_count ~= pasteboard.changeCount() then
    return { flag = false }
  end
  call.dispatch()
  require_written(pasteboard.writeAllData(item))
  return { flag = true }
end

return clipboard
