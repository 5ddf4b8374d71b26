---@meta
-- The shapes of `backends/contract/`, whose doc comments say what they mean. Null arrives as nil.

---@class Request
---@field protocol integer
---@field id string
---@field deadline_ms integer
---@field reserve_ms integer
---@field ops Op[]

---@class Op
---@field op string

---@alias Output "done"|table<string, any>

---@alias FailureKind
---| "unavailable"
---| "unsupported"
---| "permission_denied"
---| "timeout"
---| "interrupted"
---| "not_found"
---| "not_responding"
---| "stale"
---| "disabled"
---| "not_offered"
---| "not_focused"
---| "covered"
---| "not_in_front"
---| "locked"
---| "input_method"
---| "no_such_key"
---| "failed"

---@class Failure
---@field kind FailureKind
---@field message string
---@field hint string?
---@field dispatched boolean?

---@class Point
---@field x integer
---@field y integer

---@class Frame
---@field x number
---@field y number
---@field width number
---@field height number

---@class Window
---@field id integer
---@field pid integer
---@field title string?
---@field ax_title string?
---@field frame Frame
---@field on_screen boolean
---@field focused boolean?

---@alias AppGuess "front"|{ pid: integer?, bundle_id: string?, name: string? }

---@class Viewport
---@field rows_after integer?
---@field rows integer
---@field each integer
---@field total integer

---@class ReadPlan
---@field app AppGuess
---@field roots "windows"|"front"|"others"|"all"
---@field title_hint string?
---@field window_ids integer[]
---@field only integer[]
---@field fields string[]
---@field role string?
---@field context boolean
---@field handles boolean
---@field observe boolean
---@field urls boolean?
---@field actions_since integer?
---@field viewport Viewport?
---@field stop_after integer?
---@field max_depth integer
---@field max_nodes integer
---@field value_limit integer

---@class Tree
---@field pid integer
---@field nodes table?
---@field window_count integer
---@field front integer?
---@field server_windows Window[]?
---@field stopped string?
---@field epoch string?
---@field change_count integer?
---@field quiet_ms integer?

---@class Node
---@field parent integer?
---@field index integer
---@field children integer?
---@field role string
---@field bare boolean?
---@field loops boolean?
---@field broken boolean?
---@field subrole string?
---@field title string?
---@field description string?
---@field identifier string?
---@field value string|number|boolean|nil
---@field value_cut boolean?
---@field value_tail string?
---@field value_length integer?
---@field value_description string?
---@field range number[]?
---@field url string?
---@field mark string?
---@field modal boolean?
---@field level integer?
---@field placeholder string?
---@field help string?
---@field title_element string?
---@field enabled boolean?
---@field focused boolean?
---@field selected boolean?
---@field expanded boolean?
---@field frame Frame?
---@field actions string[]?
---@field window_id integer?
---@field handle integer?

---@alias Step { index: integer, of: integer? }
---@alias Handle { epoch: string, id: integer }
---@alias Check { attribute: string, text: string }
---@alias Witness { up: integer, down: integer[], check: Check, last: boolean? }
---@alias Needs { enabled: boolean, action: string?, settable: string?, frame: boolean, value: any }

---@class Guard
---@field pid integer
---@field path Step[]
---@field window_id integer?
---@field handle Handle?
---@field checks Check[]
---@field witnesses Witness[]

---@alias Modifier "cmd"|"ctrl"|"alt"|"shift"|"fn"
---@alias Receiver { pid: integer?, focused: boolean, window_id: integer? }

---Which fields it has depends on its kind.
---@class Place
---@field kind "point"|"element"
---@field x number
---@field y number
---@field located integer?
---@field lenient boolean?

---Which fields it has depends on its kind.
---@class Gesture
---@field kind "move"|"click"|"drag"|"scroll"
---@field button "left"|"right"|"middle"
---@field count integer
---@field to Place
---@field dx integer
---@field dy integer

---@class Pointer
---@field gesture Gesture
---@field at Place
---@field modifiers Modifier[]
---@field receiver Receiver

---@class WatchEvent
---@field event string
---@field at_ms integer
---@field role string?
---@field title string?
---@field identifier string?
---@field pid integer?

---@alias Way "batched_read"|"single_read"|"system_hit_test"|"app_hit_test"
