#include "core/nn/trunk.h"

namespace pupil {

Trunk::Trunk(const Backbone& backbone, int finest, int coarsest)
    : m_backbone(backbone), m_layers(backbone.build()) {
    auto section = std::make_shared<Sequence>();
    size_t used = 0;
    for (size_t i = 0; i < m_layers.stages.size(); ++i) {
        const Stage& stage = m_layers.stages[i];
        section->add(stage.layer);
        const bool isLevel = backbone.patch > 0 ? stage.stride > 0 && stage.group > 0
                                                : stage.stride >= finest && stage.stride <= coarsest;
        if (isLevel) {
            m_sections.push_back(register_module(std::to_string(m_levels.size()),
                                                 std::exchange(section, std::make_shared<Sequence>())));
            m_levels.push_back({.stride = stage.stride, .channels = stage.channels});
            used = i + 1;
        }
    }
    m_layers.stages.resize(used);
}

std::vector<at::Tensor> Trunk::maps(const at::Tensor& input, const Pass& pass) {
    std::vector<at::Tensor> all;
    at::Tensor value = input.to(pass.type);
    for (const auto& section : m_sections) {
        value = section->forward(value, pass);
        const int64_t patch = m_backbone.patch;
        all.push_back(patch > 0 ? value.slice(1, 1).transpose(1, 2).unflatten(
                                      2, {(input.size(2) + patch - 1) / patch, -1})
                                : value);
    }
    return all;
}

std::vector<std::string> Trunk::describeMaps(Graph& graph, const std::string& input) const {
    std::vector<std::string> all;
    std::string value = input;
    for (const auto& section : m_sections) {
        value = section->describe(graph, value);
        std::string& map = all.emplace_back(value);
        if (const int64_t patch = m_backbone.patch; patch > 0) {
            const std::string shape =
                graph.width > 0 ? graph.wholes({0, 0, (graph.height + patch - 1) / patch,
                                                (graph.width + patch - 1) / patch})
                                : graph.add("Div", {graph.add("Shape", {input}),
                                                    graph.wholes({1, 4, patch, patch})}); // 3 / 4 is 0
            map = graph.add("Slice", {map, graph.wholes({1}), graph.wholes({std::numeric_limits<int>::max()}),
                                      graph.wholes({1})});
            map = graph.add("Transpose", {map}, {{"perm", Graph::Numbers{0, 2, 1}}});
            map = graph.add("Reshape", {map, shape});
        }
    }
    return all;
}

TensorMap Trunk::state() const {
    TensorMap tensors;
    for (const Stage& stage : m_layers.stages) {
        tensors.merge(stateOf(*stage.layer, stage.name.empty() ? "" : stage.name + '.'));
    }
    return tensors;
}

void Trunk::loadState(const TensorMap& tensors) {
    copyWeights(m_layers.translate != nullptr ? m_layers.translate(tensors) : tensors, state(),
                m_backbone.title, [](const std::string& /*name*/) { return true; });
}

std::vector<std::vector<at::Tensor>> Trunk::parameterGroups() const {
    std::vector<std::vector<at::Tensor>> groups(2);
    for (const Stage& stage : m_layers.stages) {
        std::ranges::copy(stage.layer->parameters(), std::back_inserter(groups[std::min(stage.group, 1)]));
    }
    return groups;
}

} // namespace pupil
