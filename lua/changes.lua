-- Counts an app's changes, so that a wait need not walk its tree to learn that nothing happened.

local Observers = require("observer")
local apps = require("apps")
local call = require("call")

local changes = {}

---The notifications after which a tree may read differently.
local NOTIFICATIONS = {
  "AXValueChanged",
  "AXTitleChanged",
  "AXCreated",
  "AXUIElementDestroyed",
  "AXLayoutChanged",
  "AXFocusedUIElementChanged",
  "AXFocusedWindowChanged",
  "AXWindowCreated",
  "AXSheetCreated",
  "AXMenuOpened",
  "AXMenuClosed",
  "AXRowCountChanged",
  "AXSelectedRowsChanged",
  "AXSelectedChildrenChanged",
  "AXLoadComplete",
}

---No request ends a count, so one that nobody asks for ends itself.
local IDLE_SECONDS = 600

local counters = Observers.new(16)

---Counts an app's changes from now on.
---@param app hs.application
---@return integer? count Nil if the app cannot be observed.
---@return integer? quiet_ms For how long the count has stood still.
function changes.observe(app)
  local pid = app:pid()
  if not counters:get(pid) then
    -- Starting from the time, a new count never passes for one from before a reload.
    local counter = { count = call.unix_ms() * 1000, at = call.unix_ms() }
    call.probe(call.attempt, counters.start, counters, pid, app, NOTIFICATIONS, counter, function(_, _, idle_seconds)
      counter.count, counter.at = counter.count + 1, call.unix_ms()
      if idle_seconds > IDLE_SECONDS then
        counters:stop(pid)
      end
    end)
  end
  local counter = counters:get(pid)
  return counter and counter.count, counter and math.max(call.unix_ms() - counter.at, 0)
end

---@param op { pid: integer }
---@return Output
function changes.changes(op)
  if not apps.with_pid(op.pid) then
    counters:stop(op.pid)
  end
  local counter = counters:get(op.pid)
  if not counter then
    call.fail("not_found", "the app is not observed")
  end
  return { count = counter.count }
end

return changes
