/** The spec that Python sends, and what the modules share. An array has an entry for each stop. */

/** An undefined value is null. */
type Numbers = (number | null)[];
export type Outcome = "tp" | "fp" | "fn" | "tn";

/** Each view's options, as `views.py` and the lessons write them. */
export interface Views {
  chart: { title: string; figure: any; marks: MarkSpec[]; pick?: [Numbers, Numbers | null] };
  copy: { label: string; text: string };
  crowd: { runs: Run[]; places: number[]; label: string[]; ringed?: Outcome };
  element: {
    tag: keyof HTMLElementTagNameMap;
    classes?: string;
    children: (string | ViewSpec)[];
    attrs?: Record<string, string>;
    when?: number[];
    variables?: Record<string, Numbers>;
    lights?: string;
    action?: [name: string, value: string];
  };
  entry: { label: string; name: string; text?: string; texts?: string[]; fixed: string };
  guess: { question: string; choices: string[]; right: number; why: string; shownAt: number };
  histograms: {
    positions: number[];
    edges: number[];
    leastWidth: number;
    classes: { flagged: number[]; regions: ViewSpec[] }[];
  };
  jump: { label: string; value: number; resets?: true; pin?: string };
  movable: { child: ViewSpec; id: string; label: string; at: number; drawnAt: number; row: number };
  paired: {
    term: number[][];
    over?: number[][];
    show: "count" | "percent" | "interval";
    field?: string;
    around: [before: string, after: string];
  };
  person: { icon: string; outcome?: Outcome; outcomes?: string[] };
  range: { at: Numbers; low: Numbers; high: Numbers };
  reply: { brief: string; options: [words: string, at: number[]][]; opening: string; query: string };
  seats: { matrix: ViewSpec; teams: Team[]; icon: string };
  skip: { label: string };
  slider: {
    positions: number[];
    ticks: Label[];
    marks: Label[];
    pins: Label[];
    shaded: Span[];
    underlined: Span[];
    ridesOn?: ViewSpec;
    pair?: true;
  };
  surface: { child: ViewSpec };
  trend: { at: Numbers[]; low?: Numbers[]; high?: Numbers[]; estimated: number[] };
  value: { texts: string[]; values?: Numbers; field?: string; reasons?: string[] };
  whatif: {
    boxes: Box[];
    /** The money that no box prices, such as a share of each amount. */
    unpriced: number[];
    money: "cost" | "profit";
    currency: [before: string, after: string];
    /** Of a goal that is not money. More is better. */
    merit?: Numbers;
    limits: [words: string, holds: number[]][];
    /** The flags that a capacity counts, which include cases with no label. */
    work: number[];
    cases: [total: number, work: number, name: string, per: string];
    lines: [field: string, name: string, counts: number[]][];
    isEstimate: boolean;
    cuts: string[];
    proposal: number;
    /** Today's stop if there is one, and then the pinned ones. */
    columns: [name: string, stop: number][];
    hasToday: boolean;
    leeway: string;
  };
}
/** A price has a `term`: what one unit of it adds to the money. */
type Box = {
  name: string;
  label: string;
  text: string;
  after: string;
  term?: number[];
  isNeeded?: boolean;
};
type Run = { outcome: Outcome; count: number[] };
type Team = { cells: [Outcome, Outcome]; size: number; count: number[] };
type Label = [at: number, text: string];
type Span = [from: number, to: number];

export type Styled = { color: string; texts?: string[] };
export interface Marks {
  point: Styled & { x: Numbers; y: Numbers; name: string | null };
  rule: Styled & { x: Numbers };
  region: Styled & { x: number[]; side: "left" | "right"; band: Span };
  curve: Styled & { x: Numbers[]; y: Numbers[]; look: "line" | "dashed" | "area" };
  text: { x: number; y: number; texts: string[] };
  path: Styled & { x: Numbers; y: Numbers; fromEnd: boolean };
}

/** A view or a mark follows its parent's control, unless it gives the place of another. */
type Bound = { control?: number };
export type ViewSpec = { [K in keyof Views]: { view: K } & Bound & Views[K] }[keyof Views];
export type MarkSpec = { [K in keyof Marks]: { kind: K } & Bound & Marks[K] }[keyof Marks];
export type Control = {
  name: string;
  values: number[];
  spoken: string[];
  sends: string | null;
  caption: string;
  stays: -1 | 0 | 1;
};
export type BoardSpec = { controls: Control[]; starts: number[]; root: ViewSpec };

export type OnCommit = (name: string, value: string | number | null) => void;

/** What a view may ask of its board, about the control that it follows. */
export interface Context {
  root: HTMLElement;
  control: Control;
  stop(): number;
  /** Show a stop at once. */
  move(stop: number): void;
  /** Say that a hand is on the board, or has let go. Any unfinished edit is sent first. */
  hold(held: boolean): void;
  /** Tell Python where the control stands, or with `resets` that Python is to choose again. */
  commit(resets?: boolean): void;
  /** Undefined where no Python is listening. */
  send: OnCommit | undefined;
  /** Mount a child view. */
  build(spec: ViewSpec): Node;
  /** Call `update` whenever the part's control moves. Returns that control's context. */
  follow(part: Bound, update: (stop: number) => void): Context;
  plotly(): Promise<any>;
}

/** `restyle` is called when the theme changes. */
export type View = { node: Node; update?(stop: number): void; restyle?(): void; destroy?(): void };
export type Mount<K extends keyof Views> = (spec: Views[K], board: Context) => View;
