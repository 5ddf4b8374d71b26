-- Buffers an app's AX notifications until they are polled.

local Observers = require("observer")
local apps = require("apps")
local ax = require("ax")
local call = require("call")
local json = require("json")
local system = require("system")
local values = require("values")

local watch = {}

local MOST_EVENTS = 100000
---How long, in any one second, notifications may hold Hammerspoon up to name their elements.
local NAMING_SECONDS = 0.05
local NAMES = { role = "AXRole", title = "AXTitle", identifier = "AXIdentifier" }

---@class Watch
---@field pid integer
---@field events table<integer, WatchEvent> From `first` to `last`.
---@field first integer
---@field last integer
---@field dropped integer

local watches = Observers.new(64)
local second_began, naming_spent = 0.0, 0.0

---Names the element at once, since it may be gone by the next poll. In a flood, or when the app
---is slow, events go without names.
---@param event WatchEvent
---@param element Element
local function name_element(event, element)
  if call.clock() - second_began >= 1 then
    second_began, naming_spent = call.clock(), 0
  end
  element:setTimeout(NAMING_SECONDS)
  for field, attribute in pairs(NAMES) do
    if naming_spent >= NAMING_SECONDS then
      return
    end
    local began = call.clock()
    local value, problem = element:attributeValue(attribute)
    naming_spent = naming_spent + call.clock() - began
    if problem == ax.GONE then
      return
    end
    event[field] = values.label(value)
  end
end

---@param buffer Watch
local function drop_oldest(buffer)
  buffer.events[buffer.first] = nil
  buffer.first = buffer.first + 1
end

---@param id string
---@return Watch
local function existing(id)
  local buffer = watches:get(id)
  if not buffer then
    call.fail("not_found", ('no watch "%s" exists'):format(id))
  end
  return buffer
end

---@param op { watch_id: string, pid: integer, events: string[], max_buffer: integer }
function watch.watch_start(op)
  system.require_trust()
  local capacity = math.max(1, math.min(op.max_buffer, MOST_EVENTS))
  ---@type Watch
  local buffer = { pid = op.pid, events = {}, first = 1, last = 0, dropped = 0 }
  watches:start(op.watch_id, apps.running(op.pid), op.events, buffer, function(element, name)
    ---@type WatchEvent
    local event = { event = name, at_ms = call.unix_ms(), pid = (element:pid()) }
    buffer.last = buffer.last + 1
    buffer.events[buffer.last] = event
    if buffer.last - buffer.first >= capacity then
      drop_oldest(buffer)
      buffer.dropped = buffer.dropped + 1
    end
    name_element(event, element)
  end)
end

---@param op { watch_id: string, limit: integer, drain: boolean }
---@return Output
function watch.watch_poll(op)
  local buffer = existing(op.watch_id)
  local last = math.min(buffer.last, buffer.first + op.limit - 1)
  local events = table.move(buffer.events, buffer.first, last, 1, json.array({}))
  while op.drain and buffer.first <= last do
    drop_oldest(buffer)
  end
  return { events = { events = events, dropped = buffer.dropped, running = apps.with_pid(buffer.pid) ~= nil } }
end

---@param op { watch_id: string }
---@return Output
function watch.watch_stop(op)
  local buffer = existing(op.watch_id)
  watches:stop(op.watch_id)
  return { count = buffer.last - buffer.first + 1 }
end

return watch
