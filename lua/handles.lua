-- Numbers for elements, which hold from one request to the next.
--
-- Elements cannot be hashed, only compared. So each is looked for among those that were seen under
-- the same parent, starting after the previous hit: an unchanged tree costs one comparison a node.

local call = require("call")

local handles = {}

local MOST_RECORDS = 100000
---For one walk. Beyond it nodes go without a handle, and the next walk starts a new epoch.
local MOST_COMPARISONS = 2000000

---@class Record
---@field [integer] Record The children seen so far.
---@field element Element?
---@field pid integer
---@field id integer?
---@field listed { actions: string[], key: string, at: integer }? Its actions, with its state and the time then.
---@field claimed integer? The latest walk that met it.
---@field searched integer? The latest walk that met one of its children.
---@field known integer? How many children it had before that walk.
---@field cursor integer? Where the previous of them was found.

---@type Record[], table<integer, Record>
local records, by_pid = {}, {}
---@type string?
local epoch
local walk, comparisons = 0, 0

---Starts a walk.
---@param pid integer
---@return Record app
---@return string epoch
function handles.begin(pid)
  if not epoch or #records > MOST_RECORDS or comparisons > MOST_COMPARISONS then
    records, by_pid = {}, {}
    epoch = ("hs-%x-%x"):format(call.unix_ms(), math.floor(call.clock() * 1e9))
  end
  walk, comparisons = walk + 1, 0
  by_pid[pid] = by_pid[pid] or { pid = pid }
  return by_pid[pid], epoch
end

---@param parent Record
---@param element Element
---@return Record?
local function child_record(parent, element)
  if parent.searched ~= walk then
    parent.searched, parent.known, parent.cursor = walk, #parent, 0
  end
  local known = parent.known or 0
  for step = 0, known - 1 do
    comparisons = comparisons + 1
    if comparisons > MOST_COMPARISONS then
      return nil
    end
    local index = (parent.cursor + step) % known + 1
    local record = parent[index]
    if record.claimed ~= walk and record.element == element then
      parent.cursor, record.claimed = index, walk
      return record
    end
  end
  local record = { element = element, pid = parent.pid, id = #records + 1 }
  records[#records + 1], parent[#parent + 1] = record, record
  return record
end

---The handle of a node. Its ancestors get records as they are needed.
---@param visit Visit
---@param app Record
---@return integer?
function handles.of(visit, app)
  ---@type Visit[], Visit?
  local unrecorded, above = {}, visit
  while above and not above.record do
    unrecorded[#unrecorded + 1] = above
    above = above.parent
  end
  ---@type Record?
  local record = above and above.record or app
  for index = #unrecorded, 1, -1 do
    record = record and child_record(record, unrecorded[index].element)
    unrecorded[index].record = record
  end
  return record and record.id
end

---@param handle Handle?
---@param pid integer
---@return Element? element Nil unless the handle is of this epoch and this app.
function handles.element(handle, pid)
  local record = handle and handle.epoch == epoch and records[handle.id]
  return record and record.pid == pid and record.element or nil
end

return handles
