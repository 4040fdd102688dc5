#include "core/nn/row_networks.h"

#include "core/device/backend.h"

namespace pupil {
namespace {

std::shared_ptr<Sequence> hiddenLayers(int64_t in, std::initializer_list<int64_t> widths, int64_t out) {
    const auto layers = std::make_shared<Sequence>();
    for (const int64_t width : widths) {
        layers->add(linear(in, width, true, std::sqrt(1.0 / static_cast<double>(in))));
        layers->add(relu());
        layers->add(dropout(0.1));
        in = width;
    }
    layers->add(linear(in, out, true, 0.01));
    return layers;
}

/// Besides its value and whether it is missing, a number goes in as how far it has come through each of its
/// bins (Gorishniy, Rubachev and Babenko, 2022), so that steps and skewed columns are easily learnt.
class TableNetwork : public RowNetwork {
public:
    explicit TableNetwork(const TableShape& shape) : m_categories(std::ssize(shape.categories)) {
        const int64_t width = std::clamp<int64_t>(512 / std::max<int64_t>(1, m_categories), 4, 16);
        if (m_categories > 0) {
            const at::Tensor sizes = at::tensor(shape.categories) + 1;
            m_offsets = sizes.cumsum(0) - sizes;
            m_embeddings = register_parameter("embeddings", at::zeros({sizes.sum().item<int64_t>(), width}));
        }
        if (shape.numbers > 0) {
            m_edges = register_buffer("edges", at::zeros({shape.numbers, shape.bins + 1}));
        }
        m_layers =
            register_module("layers", hiddenLayers(m_categories * width + shape.numbers * (shape.bins + 2),
                                                   {128, 128}, shape.outputs));
    }

    at::Tensor forward(const at::Tensor& rows, const Pass& pass) override {
        // Some cells are blanked in training, so that unknown and missing ones are learnt even where there
        // are none.
        const at::Tensor cells = pass.training ? rows * chanceMask(rows, 0.02, qQNaN(), 1, pass) : rows;
        const at::Tensor filled = cells.nan_to_num(0);
        std::vector<at::Tensor> parts;
        if (m_embeddings.defined()) {
            const at::Tensor positions =
                filled.slice(1, 0, m_categories).to(at::kLong) + sentTo(m_offsets, rows.device());
            parts.push_back(at::embedding(m_embeddings, positions).flatten(1));
        }
        if (m_edges.defined()) {
            const at::Tensor numbers = filled.slice(1, m_categories);
            const auto [starts, slopes] = bins();
            const at::Tensor through = ((numbers.unsqueeze(2) - starts) * slopes).clamp_(0, 1);
            parts.push_back((through - (-starts * slopes).clamp_(0, 1)).flatten(1));
            parts.push_back(numbers.clamp(-farthest, farthest));
            parts.push_back(cells.slice(1, m_categories).isnan().to(at::kFloat));
        }
        return m_layers->forward(at::cat(parts, 1), pass);
    }
    void initialise(const at::Generator& random) override {
        if (m_embeddings.defined()) {
            m_embeddings.normal_(0, 0.1, random);
        }
    }
    std::string describe(Graph& graph, const std::string& rows) const override {
        const auto columns = [&](int64_t first, int64_t end) {
            return graph.add("Slice", {rows, graph.wholes({first}), graph.wholes({end}), graph.wholes({1})});
        };
        const auto clamped = [&](const std::string& values, float low, float high) {
            return graph.add("Clip", {values, graph.constant({}, {low}), graph.constant({}, {high})});
        };
        std::vector<std::string> parts;
        if (m_embeddings.defined()) {
            const std::string positions =
                graph.add("Add", {columns(0, m_categories), constantIn(graph, m_offsets.to(at::kFloat))});
            parts.push_back(
                graph.add("Flatten", {graph.add("Gather", {constantIn(graph, m_embeddings),
                                                           graph.cast(positions, Graph::Type::Whole)})}));
        }
        if (m_edges.defined()) {
            const std::string cells = columns(m_categories, m_categories + m_edges.size(0));
            const std::string isMissing = graph.add("IsNaN", {cells});
            const std::string numbers = graph.add("Where", {isMissing, graph.constant({}, {0}), cells});
            const auto [starts, slopes] = bins();
            const std::string beyond = graph.add(
                "Sub", {graph.add("Unsqueeze", {numbers, graph.wholes({2})}), constantIn(graph, starts)});
            const std::string through = clamped(graph.add("Mul", {beyond, constantIn(graph, slopes)}), 0, 1);
            parts.push_back(
                graph.add("Flatten",
                          {graph.add("Sub", {through, constantIn(graph, (-starts * slopes).clamp_(0, 1))})}));
            parts.push_back(clamped(numbers, -farthest, farthest));
            parts.push_back(graph.cast(isMissing, Graph::Type::Float));
        }
        return m_layers->describe(graph, graph.add("Concat", parts, {{"axis", int64_t{1}}}));
    }

private:
    static constexpr float farthest = 8; ///< Standard deviations.

    /// Where each begins, and the inverse of its width.
    [[nodiscard]] std::pair<at::Tensor, at::Tensor> bins() const {
        const at::Tensor starts = m_edges.slice(1, 0, -1);
        const at::Tensor widths = m_edges.slice(1, 1) - starts;
        return {starts, widths.reciprocal().masked_fill_(widths < 1e-12, 0)};
    }

    int64_t m_categories;
    at::Tensor m_offsets;
    at::Tensor m_embeddings;
    at::Tensor m_edges;
    std::shared_ptr<Sequence> m_layers;
};

/// An unknown user or item has zeros, which no training row changes, so the answer is the other's usual
/// rating.
class RatingsNetwork : public RowNetwork {
public:
    RatingsNetwork(Filter filter, int64_t factors, const std::array<QList<int>, 2>& counts)
        : m_factors(factors) {
        for (size_t side = 0; side < 2; ++side) {
            const QList<int> all = QList{1} + counts.at(side);
            m_tables.at(side) =
                register_parameter(side == 0 ? "users" : "items", at::zeros({all.size(), factors + 1}));
            m_counts.at(side) = at::tensor(at::ArrayRef(all.constData(), all.size())).to(at::kFloat);
        }
        if (filter == Filter::Neural) {
            m_layers = register_module("layers", hiddenLayers(3 * factors, {64}, 1));
        }
    }

    at::Tensor forward(const at::Tensor& rows, const Pass& pass) override {
        return forwardWithPenalty(rows, pass).first;
    }

    std::pair<at::Tensor, at::Tensor> forwardWithPenalty(const at::Tensor& rows, const Pass& pass) override {
        constexpr double factorPull = 0.1;
        constexpr double priorRatings = 4; // each bias is drawn to zero as if by so many average ratings
        std::array<at::Tensor, 2> factors;
        at::Tensor sum = at::zeros({}, rows.options());
        at::Tensor penalty = sum;
        for (size_t side = 0; side < 2; ++side) {
            const at::Tensor positions = rows.select(1, static_cast<int64_t>(side)).to(at::kLong);
            const auto parts =
                at::embedding(m_tables.at(side), positions).split_with_sizes({m_factors, 1}, 1);
            factors.at(side) = parts[0];
            sum = sum + parts[1];
            const at::Tensor counts =
                sentTo(m_counts.at(side), rows.device()).index_select(0, positions).unsqueeze(1);
            penalty = penalty + factorPull * parts[0].square().sum() +
                      priorRatings * (parts[1].square() / counts).sum();
        }
        const at::Tensor products = factors[0] * factors[1];
        sum = sum + products.sum(1, true);
        return {m_layers ? sum + m_layers->forward(at::cat({factors[0], factors[1], products}, 1), pass)
                         : sum,
                penalty};
    }

    void initialise(const at::Generator& random) override {
        for (const at::Tensor& table : m_tables) {
            table.slice(0, 1).slice(1, 0, m_factors).normal_(0, 0.05, random);
        }
    }

private:
    int64_t m_factors;
    std::array<at::Tensor, 2> m_tables;
    std::array<at::Tensor, 2> m_counts;
    std::shared_ptr<Sequence> m_layers;
};

} // namespace

std::shared_ptr<RowNetwork> tableNetwork(const TableShape& shape) {
    return std::make_shared<TableNetwork>(shape);
}

std::shared_ptr<RowNetwork> ratingsNetwork(Filter filter, int64_t factors, const QList<int>& userCounts,
                                           const QList<int>& itemCounts) {
    return std::make_shared<RatingsNetwork>(filter, factors, std::array{userCounts, itemCounts});
}

} // namespace pupil
