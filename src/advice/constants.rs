//! The constants that `scripts/tune` fits, each with its meaning and a first guess. `fitted.rs` has the results.

/// Makes a struct of positive factors that a program can go through by name.
macro_rules! factors {
    ($(#[$about:meta])* $group:ident { $($(#[$meaning:meta])* $name:ident: $guess:expr,)* }) => {
        $(#[$about])*
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub struct $group {
            $($(#[$meaning])* pub $name: f32,)*
        }

        impl $group {
            /// Where the fit starts, and what it is gently pulled back to.
            pub const GUESSED: Self = Self { $($name: $guess,)* };

            /// Each constant with its name.
            pub fn each(&mut self) -> Vec<(&'static str, &mut f32)> {
                vec![$((stringify!($name), &mut self.$name),)*]
            }
        }
    };
}

factors! {
    /// How the targets add up to a hand's prospects.
    Weighing {
        /// How many draws a missing tile has to come in, with 60 tiles left. It is far fewer than the wall
        /// allows, as other players win first and a hand cannot keep every plan open.
        draws: 4.0,
        /// What is left of those draws for each unit of threat.
        threat: 0.45,
        /// What a target gains that lacks one or two tiles. One that lacks three gains the root of this.
        near: 1.5,
        /// What a second or third copy counts for, as equal tiles come in fewer orders.
        repeat: 0.8,
        /// How often a tile can be chowed for each time that it is drawn.
        chow_calls: 0.4,
        /// How often it can be punged.
        pung_calls: 1.5,
        /// How often it can be won on.
        winning_discards: 4.0,

        /// What a target counts for that falls one or two fan short, as it may yet find them.
        just_short: 0.15,
        /// How often it comes true when the minimum hangs on the wait or on staying concealed.
        plan_holds: 0.6,
        /// How often a Melded Hand does.
        melded_hand_holds: 0.25,
        /// What seven pairs count for, beside other hands.
        seven_pairs: 0.45,
        /// The same for honours and knitted tiles, and for thirteen orphans.
        singles: 1.5,
        /// The same for a flush.
        flush: 2.0,
        /// The same for All Pungs.
        all_pungs: 1.5,
        /// The same for each missing tile of the pair.
        pair: 0.75,
        /// The same for each set that has no tile yet, of which the search finds few.
        fresh_set: 1.3,
        /// What a target counts for if the tiles that it lacks would complete another one first.
        overlapped: 0.4,

        /// Prospects grow with this power of the summed weights, as a hand can be won only once.
        saturation: 0.35,
        /// What the other targets still count for once a tile is taken in for some.
        kept: 0.3,
        /// What the gains of the next turn count for, beside the sum as it is now.
        next_turn: 0.7,
        /// What a win in the next turn counts for.
        next_win: 0.7,
        /// With `level`, this power turns the result into a chance of winning.
        contrast: 1.2,
        /// See `contrast`.
        level: 0.4,
    }
}

factors! {
    /// What each kind of move multiplies its prospects by.
    Settling {
        /// What a pass adds to 1, as it keeps the draw that a call would use up. The next three multiply this.
        pass: 0.15,
        /// If that draw is not the next.
        pass_from_afar: 0.4,
        /// For each 30 tiles that leave the wall.
        pass_later: 1.6,
        /// For each time that the prospects double. A poor hand has more to gain from a draw.
        pass_when_strong: 0.65,
        /// A kong, for its replacement tile.
        kong: 1.15,

        /// The discard of the tile just drawn. This and the next three keep the advice from wavering
        /// between plans.
        drawn_tile: 1.05,
        /// The discard of a kind that the seat has discarded before.
        discarded_before: 1.06,
        /// The discard of a neighbour of such a kind.
        neighbour_discarded: 1.02,
        /// A discard in the suit of the seat's last one.
        same_suit_as_last: 1.02,
        /// The discard of a kind that has just passed the table.
        just_passed: 1.02,
        /// The discard of a wind that is neither the seat's nor the round's.
        plain_wind: 1.01,
        /// The discard of one of several equal tiles.
        one_of_several: 0.95,
    }
}
