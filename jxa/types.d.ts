// The requests as backends/contract/ serialises and explains them, then the scripts' own records.

type Scalar = string | number | boolean;
type Json = Scalar | null | Json[] | { [key: string]: Json | undefined };
type Point = { x: number; y: number };
type Frame = Point & { width: number; height: number };
type Modifier = "cmd" | "ctrl" | "alt" | "shift" | "fn";
type Button = "left" | "right" | "middle";
type ClipboardItem = Record<string, string>;

type FailureKind =
  | "unavailable"
  | "sandboxed"
  | "unsupported"
  | "permission_denied"
  | "timeout"
  | "not_found"
  | "not_responding"
  | "stale"
  | "disabled"
  | "not_offered"
  | "not_focused"
  | "covered"
  | "not_in_front"
  | "locked"
  | "input_method"
  | "no_such_key"
  | "failed";

interface Input {
  request: { id: string; deadline_ms: number; reserve_ms: number; ops: Op[] };
  named_keys: [name: string, code: number][];
  shared: Shared;
  mode: "serve" | "vet";
}

interface Shared {
  /** How many characters of an attribute a check compares. */
  check_length: number;
  /** Texts other than a value are cut to this many characters. */
  text_limit: number;
  /** A table or outline with more children has its hidden rows put off. */
  large_table: number;
  /** How many characters of a value that was cut are given from its end. */
  tail_length: number;
  /** How many of a large family are read first. */
  last_children: number;
  /** While more elements wait their turn, a walk goes depth first. */
  most_waiting: number;
  /** Ends the climb from a focused sheet to its window. */
  most_sheets: number;
  /** Windows from this layer up may let clicks through. */
  dock_layer: number;
  key_gap_ms: number;
  /** The named keys that carry the fn flag. */
  fn_keys: Record<string, boolean>;
  drag_hold_ms: number;
  drag_rest_ms: number;
  /** The length of a drag's first move. */
  drag_nudge: number;
  drag_steps: number;
  floating_roles: Record<string, boolean>;
  dialog_subroles: Record<string, boolean>;
  range_roles: Record<string, boolean>;
  /** While these stay the same, so do a node's actions. */
  state_fields: (keyof TreeNode)[];
}

type Op =
  | { op: "hello" | "apps" | "recheck" | "focus" | "release" }
  | { op: "clipboard_get" | "clipboard_save" | "input_source" }
  | { op: "installed"; name: string }
  | { op: "windows"; pid: number | null }
  | ({ op: "read" } & ReadPlan)
  | { op: "locate"; guard: Guard; needs: Needs }
  | { op: "get"; attribute: string; limit: number }
  | { op: "set"; attribute: string; value: Json }
  | { op: "perform"; action: string }
  | { op: "expose"; pid: number; enhanced?: boolean }
  | { op: "quit"; pid: number }
  | { op: "automation" | "displays" }
  | { op: "avoid"; way: Way }
  | ({ op: "pointer" } & Pointer)
  | ({ op: "key" } & KeyPress)
  | ({ op: "text" } & Typing)
  | { op: "clipboard_set"; text: string }
  | { op: "clipboard_restore"; items: ClipboardItem[]; text: string; change_count: number | null }
  | { op: "activate"; pid: number; window_id: number | null }
  | { op: "capture"; window_id: number }
  | { op: "capture_display" }
  | { op: "recognize"; path: string }
  | { op: "select_input_source"; id: string };

type Way = "batched_read" | "single_read" | "system_hit_test" | "app_hit_test";
type AppGuess = "front" | { pid: number } | { bundle_id: string } | { name: string };
type TextField = "subrole" | "title" | "description" | "identifier" | "placeholder" | "help";
type FlagField = "enabled" | "focused" | "selected" | "expanded";
type Field = TextField | FlagField | "value" | "title_element" | "frame" | "actions";
type Viewport = { rows: number; rows_after?: number; each: number; total: number };

interface ReadPlan {
  app: AppGuess;
  roots: "windows" | "front" | "others" | "all";
  title_hint: string | null;
  window_ids: number[];
  only: number[];
  fields: Field[];
  role: string | null;
  context: boolean;
  handles: boolean;
  urls?: boolean;
  actions_since?: number;
  viewport: Viewport | null;
  stop_after: number | null;
  max_depth: number;
  max_nodes: number;
  value_limit: number;
}

interface TreeNode extends Partial<Record<TextField, string> & Record<FlagField, boolean>> {
  parent?: number;
  index: number;
  children?: number;
  role: string;
  bare?: boolean;
  loops?: boolean;
  broken?: boolean;
  value?: Scalar;
  value_cut?: boolean;
  value_tail?: string;
  value_length?: number;
  value_description?: string;
  range?: number[];
  url?: string;
  mark?: string;
  modal?: boolean;
  level?: number;
  title_element?: string;
  frame?: Frame;
  actions?: string[];
  handle?: number;
  window_id?: number;
}

interface WindowRow {
  id: number;
  pid: number;
  title?: string;
  ax_title?: string;
  frame: Frame;
  on_screen: boolean;
  focused?: boolean;
}

type Step = { index: number; of: number | null };
type Check = { attribute: string; text: string };
type Witness = { up: number; down: number[]; check: Check; last?: boolean };
type Needs = {
  enabled: boolean;
  action: string | null;
  settable: string | null;
  frame: boolean;
  value?: Json;
};

interface Guard {
  pid: number;
  path: Step[];
  window_id: number | null;
  handle: { epoch: string; id: number } | null;
  checks: Check[];
  witnesses: Witness[];
}

type Receiver = { pid: number | null; focused: boolean; window_id?: number };
type Place =
  | ({ kind: "point" } & Point)
  | { kind: "element"; located: number; x: number; y: number; lenient: boolean };
type Gesture =
  | { kind: "move" }
  | { kind: "click"; button: Button; count: number }
  | { kind: "drag"; to: Place }
  | { kind: "scroll"; dx: number; dy: number };
type Pointer = { gesture: Gesture; at: Place; modifiers: Modifier[]; receiver: Receiver };
type KeyPress = { key: string; modifiers: Modifier[]; receiver: Receiver };
type Typing = { text: string; delay_ms: number; receiver: Receiver };

/** Two type ids of Core Foundation, and some classes. */
type Kinds = { value: number; element: number } & Record<`NS${string}`, Bridged>;
type Numbers = Record<string, number>;
type KeyCodes = Map<string, number>;
type Keystroke = { code: number; modifiers: Modifier[] };

/** A Carbon modifier state, and the keys that make it. */
type Plane = [state: number, modifiers: Modifier[]];

/** An element and the checks that it must pass. */
type Proof = { element: AxElement; checks: Check[] };

/** What a `locate` found. Its ancestors begin with the app; its proofs are in the order of checking. */
type Found = { pid: number; element: AxElement; ancestors: AxElement[]; proofs: Proof[] };

/** A node, with what the walk needs to go on from it. */
interface Visit {
  element: AxElement;
  node: TreeNode;
  /** In the list of nodes. */
  position: number;
  parent: Visit | undefined;
  depth: number;
  children: Elements;
  frame: Frame | undefined;
  hash: string | undefined;
  /** The least is read first. */
  rank: number;
  isWindow?: boolean;
  /** What its children must overlap to be on screen. */
  clip?: Frame;
  /** The number of its walk. */
  walk: number;
  known?: Known;
}

/** An element that has a handle. */
interface Known {
  id: number;
  pid: number;
  element: AxElement;
  parent: Known | undefined;
  /** The latest walk that met it. */
  metBy?: number;
  /** Its actions, with the state of its node and the time when they were read. */
  listed?: { actions: string[]; state: string; at: number };
}

/** How far the walk has come through a node's children. */
type Cursor = {
  parent: Visit;
  positions: number[] | undefined;
  next: number;
  end: number;
  rank: number;
};

/** A large table's children by position. Those shown include the visible ones. */
type HiddenRows = { table: Visit; visible: number[]; shown: number[]; hidden: number[] };
