-- What a walk has still to read, in the order that `ReadPlan` describes.

local shared = require("shared")

---What a blocker takes off the rank of its content: more than families can add.
local BLOCKER = 1 << 20

---@class Run Children of one node that are still to be read.
---@field parent Visit
---@field clip Frame?
---@field picks integer[]? Their positions from 1, unless it is all of them.
---@field taken integer
---@field count integer The run ends when this many are taken.
---@field rank integer? The least is read first.

---@class Queue
---@field [integer] Run?
---@field first integer
---@field last integer

---@class Agenda
---@field depth_first boolean
---@field stack Run[] Goes before the queues.
---@field queues table<integer, Queue?>
---@field turn integer? The least that has a queue.
---@field waiting integer
local Agenda = {}
Agenda.__index = Agenda

---@param depth_first boolean
---@return Agenda
function Agenda.new(depth_first)
  return setmetatable({ depth_first = depth_first, stack = {}, queues = {}, waiting = 0 }, Agenda)
end

---@param count integer
---@return integer
local function log2(count)
  return count > 1 and 1 + log2(count >> 1) or 0
end

---@param turn integer When it is read. Its rank is what it hands on to its children.
---@param run Run
function Agenda:enqueue(turn, run)
  local queue = self.queues[turn] or { first = 1, last = 0 }
  queue.last = queue.last + 1
  queue[queue.last], self.queues[turn] = run, queue
  self.turn, self.waiting = math.min(turn, self.turn or turn), self.waiting + run.count - run.taken
end

---@param run Run
---@param blocks boolean? Whether its parent is a blocker.
function Agenda:add(run, blocks)
  local parent, count = run.parent, run.count
  local base = (parent.rank or 0) - (blocks and BLOCKER or 0)
  run.rank = base + log2(count)
  if count == 0 then
    return
  elseif self.depth_first or self.waiting > shared.most_waiting then
    table.insert(self.stack, run)
    return
  end
  local early = run
  if count > shared.large_table then
    run.count = count - shared.last_children
    early = { parent = parent, clip = run.clip, picks = run.picks, taken = run.count, count = count }
    early.rank = base + log2(shared.last_children)
    self:enqueue(run.rank, run)
  end
  self:enqueue(parent.parent and early.rank or math.mininteger, early)
end

---@param queue Queue The one whose turn it is.
function Agenda:drop_first(queue)
  queue[queue.first], queue.first = nil, queue.first + 1
  if queue.first > queue.last then
    self.queues[self.turn], self.turn = nil, nil
    for turn in pairs(self.queues) do
      self.turn = math.min(turn, self.turn or turn)
    end
  end
end

---@return Run? run
---@return integer? index Of the next child to read, from 1.
function Agenda:take()
  local queue = not self.stack[1] and self.queues[self.turn]
  local run = queue and queue[queue.first] or self.stack[#self.stack]
  if not run then
    return nil
  end
  run.taken = run.taken + 1
  if queue then
    self.waiting = self.waiting - 1
    if run.taken == run.count then
      self:drop_first(queue)
    end
  elseif run.taken == run.count then
    table.remove(self.stack)
  end
  return run, run.picks and run.picks[run.taken] or run.taken
end

return Agenda
