#pragma once

// Networks whose input is rows of floats: first the positions of categories, from 1 and with 0 for an unknown
// one, and then standardised numbers, with NaN for a missing one.

#include "core/nn/architecture.h"
#include "core/nn/layers.h"

namespace pupil {

class RowNetwork : public Layer {
public:
    /// forward(), and what these rows add to the loss to keep the weights small.
    [[nodiscard]] virtual std::pair<at::Tensor, at::Tensor> forwardWithPenalty(const at::Tensor& rows,
                                                                               const Pass& pass) {
        return {forward(rows, pass), at::zeros({}, rows.options())};
    }
};

struct TableShape {
    std::vector<int64_t> categories; ///< How many each column knows.
    int64_t numbers = 0;
    int64_t bins = 1;
    int64_t outputs = 1;
};

/// Its buffer "edges" has the bins' rising edges, in a row for each number.
[[nodiscard]] std::shared_ptr<RowNetwork> tableNetwork(const TableShape& shape);

/// For rows of a user and an item. It is given each one's number of ratings. Its parameters "users" and
/// "items" have a row of factors for each position, and last a bias.
[[nodiscard]] std::shared_ptr<RowNetwork>
ratingsNetwork(Filter filter, int64_t factors, const QList<int>& userCounts, const QList<int>& itemCounts);

} // namespace pupil
