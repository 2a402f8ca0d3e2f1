//! The one table of codes. It feeds the report, the terminal, `paipu explain` and `docs/codes.md`.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::Severity;
use crate::suggest::nearest;

macro_rules! codes {
    ($($variant:ident $name:literal $severity:ident $meaning:literal $consequence:literal $remedy:literal;)*) => {
        /// A kind of violation. Its name is stable.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        #[non_exhaustive]
        pub enum Code {
            $(#[doc = $meaning] $variant,)*
        }

        impl Code {
            /// Every code.
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            /// As the report spells it.
            pub const fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }

            /// What it means for the output.
            pub const fn severity(self) -> Severity {
                match self { $(Self::$variant => Severity::$severity,)* }
            }

            /// What is wrong, in a sentence.
            pub const fn meaning(self) -> &'static str {
                match self { $(Self::$variant => $meaning,)* }
            }

            /// What it does to the output, or which tool it would break.
            pub const fn consequence(self) -> &'static str {
                match self { $(Self::$variant => $consequence,)* }
            }

            /// What the user can do about it.
            pub const fn remedy(self) -> &'static str {
                match self { $(Self::$variant => $remedy,)* }
            }
        }
    };
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// A name that no [`Code`] has. It prints with the nearest that one has.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("no such code; the nearest is `{}`, and `paipu explain` lists them all", self.nearest())]
pub struct UnknownCode(String);

impl UnknownCode {
    fn nearest(&self) -> &'static str {
        nearest(&self.0, Code::ALL.iter().map(|code| code.name())).first().unwrap_or(&"")
    }
}

impl FromStr for Code {
    type Err = UnknownCode;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        let code = Self::ALL.iter().find(|code| code.name().eq_ignore_ascii_case(name.trim()));
        code.copied().ok_or_else(|| UnknownCode(name.into()))
    }
}

codes! {
    // Files and documents
    Unreadable "unreadable" Error "A file or folder cannot be read, or is a dangling link, a link loop, a pipe or a device."
        "Nothing in it is converted." "Fix its permissions or its target, or move it away.";
    EmptyFile "empty-file" Error "The file is empty, or holds only white space."
        "There is nothing to convert." "Download it again.";
    BadGzip "bad-gzip" Error "The gzip stream is damaged or cut off."
        "A stream that is cut off keeps its whole documents; nothing of a damaged one is converted." "Download it again.";
    BadBzip2 "bad-bzip2" Error "The bzip2 stream is damaged or cut off."
        "A stream that is cut off keeps the documents of its whole blocks; nothing of a damaged one is converted." "Download it again.";
    BadZstd "bad-zstd" Error "The zstd stream is damaged or cut off."
        "A stream that is cut off keeps the documents of its whole blocks; nothing of a damaged one is converted." "Download it again.";
    BadArchive "bad-archive" Error "A zip, a tar or a log database is cut off or damaged, or one of its members is."
        "A damaged member is not converted, and the others are. A tar that is cut off keeps its whole members, and a zip none." "Download or copy it again.";
    UnsupportedArchive "unsupported-archive" Error "An archive or a member is encrypted, lies within another archive, or is of a kind that paipu cannot open, such as 7z or RAR."
        "Nothing in it is converted." "Unpack it, and convert the folder.";
    ReplacedMember "replaced-member" Skipped "A later member of the archive has the same name."
        "Only the last is converted, as unpacking would leave only that." "None, unless both are wanted: then pack them under two names.";
    NotUnicode "not-unicode" Error "The text is neither valid UTF-8 nor UTF-16 with a byte order mark."
        "The document is not converted, as its names would be garbled." "Save it as UTF-8, for example with `iconv -f gb18030 -t utf-8`.";
    BadJson "bad-json" Error "The JSON has a syntax error."
        "The document is not converted; later lines of a JSON Lines file are." "Mend it at the given place, or download it again.";
    JsonComment "json-comment" Error "The JSON has a `//` or `/* */` comment, which JSON does not allow."
        "A document with a comment inside is not converted; the file's other documents are." "Remove the comments.";
    Truncated "truncated" Error "The document ends before it is complete."
        "The document is not converted." "Download it again.";
    BadXml "bad-xml" Error "The XML has a syntax error, or a move of an unknown kind."
        "That hand is not written, nor, after a syntax error, any later one." "Download it again.";
    HtmlPage "html-page" Error "The file is a web page, most likely an error page saved in place of a log."
        "There is nothing to convert." "Download the log again.";
    UnknownFormat "unknown-format" Error "The content is not JSON, XML or a viewer URL."
        "It is not converted." "Download it again, or move it away.";
    TooLarge "too-large" Error "A document is larger, or holds more, than the limits allow; or a file holds far more faults or unpacked text than its size allows."
        "It is not converted; the row says how much of the file is lost." "No real record is so large. Mend the faults that the file's other rows name, or move it away.";
    TooDeep "too-deep" Error "A document is nested deeper than the limit."
        "It is not converted." "No real record is; move it away.";
    TooManyActions "too-many-actions" Error "A hand has more actions than the limit."
        "The hand is not written." "No real hand has; move it away.";
    InternalError "internal-error" Error "paipu itself failed on this input."
        "It is not converted; the run goes on." "Report it as a bug, with the file.";
    NotARecord "not-a-record" Skipped "The document is well formed, but no mahjong record: a game list, statistics or notes."
        "It is passed over." "None, unless a record should be there: then download it again.";
    LogLink "log-link" Skipped "The text has links to logs on a server, but not the logs themselves."
        "It is passed over; paipu downloads nothing." "Download the logs, and convert those files.";
    ThreePlayers "three-players" Skipped "The game has three players. It stands in the index as `review_cut`, and never in the report."
        "The game is converted, but mjai-reviewer refuses it, so it gets no review copy." "None.";
    HiddenTiles "hidden-tiles" Skipped "An mjai log is one seat's view: the other players' tiles are `?`."
        "It is passed over, as a Tenhou log needs all tiles." "Convert the server's log of the game, which has them.";
    NotRiichi "not-riichi" Skipped "An mjai log is of a Chinese Official game, as its payments show."
        "It is passed over: mjai has no flowers and no fan, and as riichi every result would be wrong." "Convert the records that it was made from.";
    NoTenhouKeys "no-tenhou-keys" Skipped "A majojson file has no Tenhou keys; only a complete riichi game has them."
        "It is passed over." "Export a complete riichi game.";

    // Fields
    MissingField "missing-field" Error "A field that the hand needs is not there."
        "The hand is not written." "Download the record again, or fix the tool that wrote it.";
    WrongType "wrong-type" Error "A field holds another type of value than the format gives it, or a number out of range."
        "The hand is not written." "Download the record again, or fix the tool that wrote it.";
    FieldDefaulted "field-defaulted" Warning "A field that play does not depend on is missing or unusable."
        "A default is written in its place, or it is left out." "Download the record again, or fix the tool that wrote it.";
    UnknownTile "unknown-tile" Error "A number or a name that should be a tile is none."
        "The hand is not written." "Fix the tool that wrote it.";

    // Play, in any format
    OutOfTurn "out-of-turn" Error "A player moves when it is not their turn, or makes the wrong kind of move."
        "The hand is not written." "Actions are missing or out of order; download the record again.";
    NotHeld "not-held" Error "A player discards, melds or replaces a tile that they do not hold."
        "The hand is not written." "Download the record again, or fix the tool that wrote it.";
    BadCall "bad-call" Error "A call is not on the tile that was just discarded."
        "The hand is not written." "Download the record again, or fix the tool that wrote it.";
    WrongGiver "wrong-giver" Error "A call names another player than the one who discarded, or a chi is not from the left."
        "The hand is not written." "In Tenhou JSON the marker's place says where the tile came from; fix the tool that wrote it.";
    BadMeld "bad-meld" Error "A meld is misspelled, or its tiles make no such meld."
        "The hand is not written; Tenhou's editor would throw on it." "Fix the tool that wrote it.";
    NoPon "no-pon" Error "A player adds a tile to a pon (pung) that they do not have."
        "The hand is not written." "Download the record again, or fix the tool that wrote it.";
    StopsEarly "stops-early" Error "The moves stop before the hand is over."
        "The hand is not written." "Download the record again once the hand has ended.";
    AfterEnd "after-end" Error "Moves follow the end of the hand."
        "The hand is not written." "Download the record again.";
    BadWall "bad-wall" Error "The wall does not hold each tile exactly once."
        "The hand is not written." "Download the record again.";
    WrongDealer "wrong-dealer" Error "The dealer is not at index `round % 4`, or the 14th tile is not their first take."
        "The hand is not written; the viewer and mjai-reviewer would start from the wrong player." "Rotate the seats in the tool that wrote it.";

    // tziakcha
    BadBase64 "bad-base64" Error "`script` is not base64."
        "The hand is not written." "Download the record again.";
    BadZlib "bad-zlib" Error "`script` does not hold a whole zlib stream."
        "The hand is not written." "Download the record again.";
    BadDice "bad-dice" Error "`d` is not four dice from 1 to 6."
        "The deal is unknown, so the hand is not written." "Download the record again.";
    BadRound "bad-round" Error "`i` is not from 0 to 15, or an mjai hand's `bakaze` and `kyoku` name no round."
        "The hand is not written." "Download the record again.";
    PlayerCount "player-count" Error "The record does not list four players, or an mjai hand has another number of them than its game."
        "The hand is not written." "Download the record again.";
    UnknownAction "unknown-action" Error "An action's type is not from 0 to 9, or an mjai event's is unknown."
        "The hand is not written." "Download the record again. If the site has added a type, report it as a bug.";
    WrongDraw "wrong-draw" Error "A draw or a flower's replacement is not the wall's next tile."
        "The hand is not written." "The wall, the dice or the action is damaged; download the record again.";
    WinnerMismatch "winner-mismatch" Error "`b` and the actions disagree on who won."
        "The hand is not written." "Download the record again.";
    NoWinningShape "no-winning-shape" Error "The winner's tiles make no Chinese Official winning shape."
        "The hand is not written." "Download the record again.";
    ResultFlags "result-flags" Warning "`b` and the actions disagree on the discarder or on a false win."
        "The discarder is taken from the actions, the penalties from `b`." "Compare the hand with the site's replay.";
    HandMismatch "hand-mismatch" Warning "The tiles that a result shows differ from the replay's: tziakcha's `y.h`, or mjai's `pai`, `hora_tehais`, `tehais` or `tenpais`."
        "The hand is written as it was played." "Compare the hand with the site's replay.";
    FanSum "fan-sum" Warning "The listed fan do not add up to `f`, or `f` differs from the win action's."
        "The result is written with `f` and the list as they stand." "Compare the hand with the site's replay.";
    FanCount "fan-count" Warning "The fan listed for a win, or for a false one, are not those that the tiles give."
        "The result is written as the record has it." "Compare the hand with the site's replay, or fix the tool that counted it.";
    FanMinimum "fan-minimum" Warning "A win has fewer fan, flowers aside, than the game's minimum, or a false win has enough."
        "The result is written as the record has it." "Compare the hand with the site's replay.";
    UnknownFan "unknown-fan" Warning "A fan id has no known name."
        "It is written as `番種` and its number." "Report it as a bug, with the name that the site shows.";
    ScoreFormula "score-formula" Warning "`s` is not what the fan and the base points give."
        "The hand is written with `s` as it stands." "Compare the hand with the site's replay.";
    ScoreChain "score-chain" Warning "A hand does not start with the scores that the hand before it left."
        "Both hands are written with their own scores." "Compare the game with the site's table, or fix the tool that wrote it.";
    TimeBackwards "time-backwards" Warning "An action is timed before the one ahead of it."
        "None: the order in the record counts." "Compare the hand with the site's replay.";
    FalseWin "false-win" Warning "A player declared a win with too few fan, and play went on."
        "Tenhou has no such move: other programs see only the penalty, in the deltas." "None.";
    FlowerStandIn "flower-stand-in" Warning "A flower was discarded or still held at the end."
        "Tenhou has no flowers: it is written as a stand-in tile." "None.";

    // Games and outputs
    Duplicate "duplicate" Skipped "The same hand, or the same log, was read from another place."
        "It is written once." "None.";
    IdConflict "id-conflict" Error "Two different records have the same id."
        "The first in path order is written, the other is not." "Remove the wrong one.";
    HandConflict "hand-conflict" Error "Two different records claim the same hand of a game."
        "The first in path order is written, the other is not." "Remove the wrong one.";
    HandsMissing "hands-missing" Warning "Hands of a game are not among the inputs."
        "The game's containers have gaps." "Download them and run again.";
    PlayersChanged "players-changed" Warning "The players differ within one round."
        "A further container starts at this hand." "Check that the records belong to one game.";
    GameCutOff "game-cut-off" Warning "An mjlog or mjai log ends before its game does."
        "Its finished hands are written, without final standings." "Download it again once the game has ended.";
    InputsGone "inputs-gone" Warning "A container holds hands whose inputs are gone."
        "It is left as it is, so it lacks any hands that came since." "Bring the inputs back, or run with `--prune`.";
    OutputBlocked "output-blocked" Error "A file that paipu did not write is in an output's place."
        "It is left alone, and that output is not written." "Move it away and run again.";

    // Tenhou JSON
    NoHands "no-hands" Error "A log has no hands."
        "There is nothing to convert." "Export it again.";
    MissingName "missing-name" Warning "`name` is missing, or is not four strings."
        "mjai-reviewer refuses the input; the output has empty names in place of the missing ones." "Add four names.";
    MissingRule "missing-rule" Warning "`rule` is missing, or is no object."
        "mjai-reviewer refuses the input; the output gets a `rule` with the red fives that the log shows." "Add `rule`.";
    MissingDisp "missing-disp" Warning "`rule.disp` is missing."
        "mjai-reviewer takes the game for a hanchan." "Add it, with `南` for a hanchan or `東` for an East-only game.";
    EastOnly "east-only" Warning "`rule.disp` has `東` or `East`, which makes the game East-only."
        "Mortal refuses it, so it gets no review copy; akochan takes the container." "If it is a hanchan, write `南` and no `東`.";
    DispThree "disp-three" Warning "`rule.disp` of a four-player game has `三` or `3-Player`."
        "mjai-reviewer refuses it as a three-player game, so it gets no review copy." "Take that out of `disp`.";
    HandLength "hand-length" Error "A hand does not have 17 elements."
        "The hand is not written; Tenhou's editor would drop it." "Fix the tool that wrote it.";
    StartingTiles "starting-tiles" Error "A player does not start with 13 tiles, or the empty seat of a three-player game has tiles."
        "The hand is not written." "Move the dealer's 14th tile to the front of their takes.";
    MarkerPlace "marker-place" Error "A meld's letter stands where no meld of that kind has it."
        "The hand is not written; mjai-reviewer would refuse or misread it." "Write `c151416`, `25p2525`, `252525m25`, `2525k2525` or `252525a25`.";
    WrongArray "wrong-array" Error "A closed or added kan, a riichi or a 60 is among the takes, or a call among the discards."
        "The hand is not written; the viewer would throw on it." "Move it to the other array.";
    KanGap "kan-gap" Error "An open kan has no 0 beside it in its caller's discards, or a 0 has no open kan."
        "The hand is not written; the viewer would shift every later move." "Put the 0 in the caller's own discards, at the kan's index.";
    TsumogiriAfterCall "tsumogiri-after-call" Error "The discard after a chi or pon is 60, but no tile was drawn."
        "The hand is not written." "Write the tile's own code.";
    MovesLeftOver "moves-left-over" Error "No order of turns uses up all takes and discards."
        "The hand is not written; mjai-reviewer may drop its end without a word." "A move is missing or one too many; fix the tool that wrote it.";
    ResultShape "result-shape" Error "The result is not a name followed by deltas and, for each winner, details."
        "The hand is not written." "Fix the tool that wrote it.";
    SparseDeltas "sparse-deltas" Error "A result's deltas are not four numbers."
        "The hand is not written; mjai-reviewer would drop the result." "Write 0 for each seat that does not pay.";
    ResultSeat "result-seat" Error "A result names a seat that is not from 0 to 3, or the empty seat of a three-player game."
        "The hand is not written." "Fix the tool that wrote it.";
    ResultName "result-name" Warning "The result is empty, or has a name that Tenhou does not use."
        "The viewer cannot show it; mjai-reviewer takes it for a draw." "Use Tenhou's name, such as `流局`, `三家和了` or `四槓散了`.";
    ResultDeltas "result-deltas" Warning "`流局` or `流し満貫` has no deltas, or an abortive draw has some."
        "The viewer cannot show the payments." "Add the four deltas, or take them out.";
    ScoreText "score-text" Warning "A win's score text is missing, or is not a string with digits and `点`."
        "The viewer hangs or shows nothing." "Write it as in `30符2飜2000点`.";
    YakuText "yaku-text" Warning "A yaku is not written as `name(N飜)` or `name(役満)`."
        "The viewer hangs or leaves it out." "Write it as in `立直(1飜)`, with no other bracket.";
    YakuName "yaku-name" Warning "A yaku's name is neither Tenhou's nor Mahjong Soul's."
        "That win's list cannot be checked, and tools that read the names, such as Tenhou's editor, do not know it." "Use Tenhou's spelling, such as `断幺九` or `役牌 白`.";
    ResultClaim "result-claim" Warning "The result is not what the moves lead to."
        "The viewer shows a result that did not happen. Where that stops Mortal, the review copy ends as a draw." "Mend the result or the moves.";
    MeldOrder "meld-order" Warning "A meld's tiles, or an added kan's letter, do not lie as Tenhou lays them."
        "Tenhou's editor throws on it." "Put a red five last (`p151551`), a chi's own tiles in rising order, and `k` where the pon had `p`.";
    RedFives "red-fives" Warning "The fives in play do not fit the number of red fives in `rule`."
        "Tenhou's editor and akochan count the wrong tiles." "Set `aka` to 0 for a game without red fives, else to 1.";
    TooFewIndicators "too-few-indicators" Warning "There are fewer dora indicators than one plus the kans that turned one."
        "mjai-reviewer refuses the container; the review copy gets stand-ins." "Add the indicators.";
    UraWithoutRiichi "ura-without-riichi" Warning "There are ura indicators, but no winner in riichi."
        "The viewer shows tiles that nobody saw." "Leave the array empty.";
    ScoresScaled "scores-scaled" Warning "The scores look divided by 100."
        "Mortal takes them as points, and so allows no riichi." "Write 25000, not 250.";
    NegativeScore "negative-score" Warning "A player starts the hand below zero."
        "The hosted mjai-reviewer refuses the file." "Run mjai-reviewer yourself. For Chinese Official games, use the review copy.";
    EditorLimit "editor-limit" Warning "The hand is past round 15, or has 15 or more honba or deposits, or more than five indicators."
        "Tenhou's editor refuses it, or drops the further indicators." "Open it in the viewer.";
    UrlTooLong "url-too-long" Warning "The hand's viewer URL is longer than 8,177 characters."
        "A browser or a server may cut the link off." "Shorten the title or the names.";
    StrayPercent "stray-percent" Warning "A URL has a `%` that starts no escape."
        "Tenhou's editor and viewer refuse the link; paipu reads it as it stands." "Print a sound link with `paipu url`.";
    AmbiguousCall "ambiguous-call" Warning "A call also fits an earlier discard of the same tile, and Tenhou JSON cannot say which."
        "The viewer takes the earlier one and scrambles the hand. mjai-reviewer finds the true order." "None.";

    // Riichi rules
    BadRiichi "bad-riichi" Warning "Riichi is declared without tenpai, with an open hand, a second time, under 1000 points or with fewer draws left than there are players."
        "Mortal stops there; the review copy ends before it." "Mend the log.";
    RiichiBroken "riichi-broken" Warning "A player in riichi changes their hand or their wait."
        "Mortal stops if that player had a choice of moves; the review copy then ends before it." "Mend the log.";
    NoRiichiShape "no-riichi-shape" Warning "The winner's tiles make no winning shape of riichi."
        "Mortal stops if the winner drew the tile or could have called it; the review copy then ends as a draw after that tile." "Mend the log. It is routine for Chinese Official hands.";
    NoYaku "no-yaku" Warning "The win has no yaku."
        "Mortal stops if the winner drew the tile or could have called it; the review copy then ends as a draw after that tile." "Mend the log. It is routine for Chinese Official hands.";
    Furiten "furiten" Warning "A player wins on a discard while in furiten."
        "Mortal stops if the winner drew the tile or could have called it; the review copy then ends as a draw after that tile." "Mend the log. It is routine for Chinese Official hands.";
    SwapCall "swap-call" Warning "A player calls, then discards the same tile or the one at the run's other end (kuikae)."
        "Mortal stops there; the review copy ends before the call." "Mend the log. It is routine for Chinese Official hands.";
    PastLastDraw "past-last-draw" Warning "There is a 71st draw, or a call or kan after the 70th. Three players have 55 draws."
        "Mortal stops there; the review copy ends before it." "Mend the log. It is routine for Chinese Official hands.";
    NotInWall "not-in-wall" Warning "A three-player hand shows one of 2m to 8m, which its wall does not have."
        "The hand is written as it stands, and its dora may be counted wrongly." "Mend the log.";
    FifthKan "fifth-kan" Warning "There is a fifth kan."
        "Mortal stops there; the review copy ends before it." "Mend the log. Chinese Official allows it.";
    KanAfterCall "kan-after-call" Warning "A player makes a kan, or sets a North aside, straight after a chi or pon, without a draw."
        "Mortal stops there; the review copy ends before the call." "Mend the log. Chinese Official allows it after a flower's replacement.";
    FifthCopy "fifth-copy" Warning "A tile shows five times, indicators included, or a red five more often than `rule` allows."
        "Mortal stops once the reviewed seat sees five alike; the review copy ends before that." "Mend the log.";

    // Riichi results, and the chain between hands
    WrongYaku "wrong-yaku" Warning "A win's yaku, han or dora are not those that its tiles and the play give."
        "The result is written as it stands." "Fix the tool that wrote it.";
    WrongPayment "wrong-payment" Warning "The deltas are not what the win or the draw pays, with honba, deposits and liability."
        "The result is written as it stands." "Fix the tool that wrote it. A winner's delta includes the deposits; paying one is in no delta.";
    MixedRules "mixed-rules" Warning "A result is right only under a house rule, such as rounded-up mangan, that another hand of the game contradicts."
        "Both results are written as they stand." "Fix the tool that wrote it, or put hands of different tables into different files.";
    DepositChain "deposit-chain" Warning "A hand does not start with the riichi deposits that the hand before it left."
        "Both hands are written as they stand." "Fix the tool that wrote it. A riichi discard that is ronned pays no deposit.";
    RoundChain "round-chain" Warning "A hand's round, dealer or honba does not follow from the result of the hand before it."
        "Both hands are written as they stand." "Fix the tool that wrote it. The dealer stays after a win, when tenpai, and after an abortive draw.";
    HandOrder "hand-order" Warning "A hand stands after a later hand of its game."
        "The hands are written in the order of the input. Where it starts a document, a further game starts." "Sort the hands by round and honba.";
    FinalScores "final-scores" Warning "The final scores in `sc` are not those that the last hand left."
        "The viewer shows wrong standings." "Fix the tool that wrote it. Deposits that nobody won go to the leader.";
}

impl Code {
    /// Whether records may lie behind it that could not be reached.
    pub(crate) const fn hides_records(self) -> bool {
        matches!(self, Self::Unreadable | Self::BadArchive | Self::UnsupportedArchive)
    }
}
