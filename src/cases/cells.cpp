#include "claret/cases.hpp"

namespace claret::cases {

Cells::Cells(const std::vector<Cell>& cells) : codes_(cells.size()) {
    std::uint8_t* code = codes_.data();
    for (const Cell& cell : cells) {
        // Arithmetic, because no branch could foresee the zeros and ones.
        *code = static_cast<int>(cell.confidence >= 1) + 2 * static_cast<int>(cell.relevance < 1);
        if (plain_cells[*code++] == cell) continue;
        codes_ = std::vector<std::uint8_t>();
        spelt_out_ = cells;
        return;
    }
}

}  // namespace claret::cases
