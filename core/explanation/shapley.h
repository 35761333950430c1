#pragma once

#include <span>
#include <vector>

#include "common/random.h"

namespace netling {

/// Shapley values, from the worth of coalitions that differ by one player at a time. The caller
/// makes the moves and finds each one's worth.
///
/// With few players it visits every coalition, and the values are exact. With more it has them join
/// in random orders, each also in reverse. That is exact as long as no more than two players
/// interact. Either way the values add up to the worth of all, less that of none.
class Shapley {
 public:
  struct Move {
    int player = 0;
    bool joins = true;
    bool restarts = false;  ///< Everyone leaves first.
  };

  /// It makes about `budget` moves, but at least those of one order and its reverse.
  Shapley(int players, int budget, Random random);

  [[nodiscard]] const std::vector<Move>& moves() const { return moves_; }
  /// `worths` has one for each move.
  [[nodiscard]] std::vector<double> values(std::span<const double> worths, double of_none,
                                           double of_all) const;

 private:
  void visit_all();
  void join_in_order(std::span<const int> order);
  [[nodiscard]] std::vector<double> exact_values(std::span<const double> worths, double of_none,
                                                 double of_all) const;

  int players_;
  std::vector<Move> moves_;
  std::vector<int> lasts_;  // of each order, whose joining needs no move; none when it is exact
};

}  // namespace netling
