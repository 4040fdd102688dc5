#pragma once

#include "core/nn/graph.h"

namespace pupil {

/// A value of doubles in a graph, with the usual operators. Each of them adds a node.
class Term {
public:
    Term(Graph& graph, std::string name) : m_graph(&graph), m_name(std::move(name)) {}

    [[nodiscard]] Graph& graph() const { return *m_graph; }
    [[nodiscard]] const std::string& name() const { return m_name; }
    [[nodiscard]] Term number(double value) const { return {*m_graph, m_graph->doubles({}, {value})}; }
    [[nodiscard]] Term through(const std::string& operation, std::vector<std::string> more = {},
                               const Graph::Attributes& attributes = {}) const {
        more.insert(more.begin(), m_name);
        return {*m_graph, m_graph->add(operation, more, attributes)};
    }
    [[nodiscard]] Term as(Graph::Type type) const { return {*m_graph, m_graph->cast(m_name, type)}; }
    [[nodiscard]] Term shaped(const Graph::Numbers& shape) const {
        return through("Reshape", {m_graph->wholes(shape)});
    }
    /// From `first` up to `end` along an axis.
    [[nodiscard]] Term sliced(int64_t axis, int64_t first, int64_t end) const {
        return through("Slice", {m_graph->wholes({first}), m_graph->wholes({end}), m_graph->wholes({axis})});
    }
    [[nodiscard]] Term at(const Term& positions, int64_t axis = 0) const {
        return through("Gather", {positions.as(Graph::Type::Whole).name()}, {{"axis", axis}});
    }
    [[nodiscard]] Term lengthAlong(int axis) const {
        return through("Shape").at(number(axis)).as(Graph::Type::Double);
    }
    [[nodiscard]] Term column() const { return shaped({-1, 1}); }
    [[nodiscard]] Term sum() const { return through("ReduceSum", {}, {{"keepdims", int64_t{0}}}); }
    [[nodiscard]] Term sumsOfRows() const { return through("ReduceSum", {m_graph->wholes({1})}); }
    [[nodiscard]] Term times(const Term& matrix) const { return through("MatMul", {matrix.m_name}); }
    /// As Graph::loop(), for this many numbers.
    [[nodiscard]] Term loop(const std::function<Term(const Term& number)>& body) const {
        return {*m_graph, m_graph->loop(as(Graph::Type::Whole).name(), [&](const std::string& number) {
                    return body(Term(*m_graph, number).as(Graph::Type::Double)).name();
                })};
    }
    /// 0, 1 and so on below this number, as a row.
    [[nodiscard]] Term counted() const { return number(0).through("Range", {m_name, number(1).name()}); }

    /// Runtimes' own Floor takes no doubles.
    [[nodiscard]] Term floor() const {
        const Term whole = as(Graph::Type::Whole).as(Graph::Type::Double);
        return whole - isBelow(whole);
    }
    [[nodiscard]] Term ceiling() const { return (*this * -1).floor() * -1; }

    // These take a Term or a number.
    [[nodiscard]] Term operator+(const auto& other) const { return through("Add", {nameOf(other)}); }
    [[nodiscard]] Term operator-(const auto& other) const { return through("Sub", {nameOf(other)}); }
    [[nodiscard]] Term operator*(const auto& other) const { return through("Mul", {nameOf(other)}); }
    [[nodiscard]] Term operator/(const auto& other) const { return through("Div", {nameOf(other)}); }
    [[nodiscard]] Term atMost(const auto& other) const { return through("Min", {nameOf(other)}); }
    [[nodiscard]] Term atLeast(const auto& other) const { return through("Max", {nameOf(other)}); }
    [[nodiscard]] Term isBelow(const auto& other) const {
        return through("Less", {nameOf(other)}).as(Graph::Type::Double);
    } ///< 1 or 0.
    [[nodiscard]] Term reaches(const auto& other) const { return isBelow(other) * -1 + 1; }
    [[nodiscard]] Term equals(const auto& whole) const { return (*this - whole).through("Abs").isBelow(0.5); }

private:
    [[nodiscard]] static std::string nameOf(const Term& term) { return term.m_name; }
    [[nodiscard]] std::string nameOf(double value) const { return number(value).m_name; }

    Graph* m_graph;
    std::string m_name;
};

} // namespace pupil
