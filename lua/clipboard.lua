-- The clipboard. Hammerspoon can read and write all types of one item, but not several items.

local base64 = require("hs.base64")
local call = require("call")
local json = require("json")
local pasteboard = require("hs.pasteboard")

local clipboard = {}

---What is saved travels through the reply and the next request.
local MOST_BYTES = 24 << 20

---@param convert fun(data: string): string
---@param data string
---@return string
local function unless_empty(convert, data)
  -- What `hs.base64` makes of no bytes is unknown.
  return data == "" and "" or convert(data)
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
    if not data or kind:find("[Pp]romise") then
      call.fail("unsupported", "the clipboard holds a promised file, or data that its app does not hand over")
    end
    ---@cast data string
    bytes = bytes + #data
    if bytes > MOST_BYTES then
      call.fail("unsupported", "the clipboard is too large for Hammerspoon to put back")
    end
    saved[kind] = unless_empty(base64.encode, data)
  end
  return { clipboard = json.array({ items[1] and saved }) }
end

---@param op { items: table<string, string>[], text: string, change_count: integer? }
---@return Output
function clipboard.clipboard_restore(op)
  local item = {}
  for kind, data in pairs(op.items[1] or {}) do
    if #data % 4 ~= 0 or not data:find("^[A-Za-z0-9+/]*=?=?$") then
      call.fail("failed", "the saved clipboard is not Base64")
    end
    item[kind] = unless_empty(base64.decode, data)
  end
  if pasteboard.getContents() ~= op.text or op.change_count and op.change_count ~= pasteboard.changeCount() then
    return { flag = false }
  end
  call.dispatch()
  require_written(pasteboard.writeAllData(item))
  return { flag = true }
end

return clipboard
