#include "core/nn/xla_layer.h"

#include <torch/csrc/autograd/custom_function.h>

namespace pupil {
namespace {

using torch::autograd::AutogradContext;
using torch::autograd::variable_list;

struct Passes : torch::CustomClassHolder {
    std::function<at::Tensor()> forward;
    std::function<variable_list(const at::Tensor&)> backward;
};

struct XlaFunction : torch::autograd::Function<XlaFunction> {
    static at::Tensor forward(AutogradContext* context, at::TensorList /*arguments*/,
                              const c10::intrusive_ptr<Passes>& passes) {
        context->saved_data["passes"] = c10::IValue::make_capsule(passes);
        return passes->forward();
    }

    static variable_list backward(AutogradContext* context, const variable_list& gradients) {
        const auto passes =
            c10::static_intrusive_pointer_cast<Passes>(context->saved_data["passes"].toCapsule());
        variable_list results = passes->backward(gradients[0]);
        results.emplace_back();
        return results;
    }
};

pjrt::Arrays arraysOf(const variable_list& tensors) {
    pjrt::Arrays arrays;
    for (const at::Tensor& tensor : tensors) {
        arrays.emplace_back(tensor.data_ptr<float>(), tensor.numel());
    }
    return arrays;
}

} // namespace

XlaLayer::XlaLayer(Graph graph, const Layer& owner) : m_graph(std::move(graph)) {
    variable_list tensors = owner.parameters();
    std::ranges::copy(owner.buffers(), std::back_inserter(tensors));
    for (Graph::Constant& constant : m_graph.constants) {
        m_constants.push_back(*std::ranges::find(tensors, constant.source, &at::Tensor::unsafeGetTensorImpl));
        constant.values = std::vector<float>();
    }
}

const XlaLayer::Compiled& XlaLayer::compiled(const Lowering& lowering) {
    const std::scoped_lock lock(m_mutex);
    if (!m_programs.contains(lowering)) {
        Lowered lowered = lower(m_graph, inputName, lowering);
        const pjrt::Executable executable = pjrt::compile(std::exchange(lowered.text, {}));
        m_programs[lowering] = {.lowered = lowered, .run = executable};
    }
    return m_programs.at(lowering);
}

variable_list XlaLayer::run(const Lowering& lowering, variable_list arguments) {
    const Compiled& program = compiled(lowering);
    for (at::Tensor& argument : arguments) {
        argument = argument.contiguous(argument.dim() == 4 ? at::MemoryFormat::ChannelsLast
                                                           : at::MemoryFormat::Contiguous);
    }
    variable_list results;
    for (const Graph::Numbers& shape : program.lowered.results) {
        results.push_back(shape.size() == 4 ? at::empty({shape[0], shape[3], shape[1], shape[2]}, at::kFloat,
                                                        at::MemoryFormat::ChannelsLast)
                                            : at::empty(shape, at::kFloat));
    }
    program.run(arraysOf(arguments), arraysOf(results));
    return results;
}

at::Tensor XlaLayer::forward(const at::Tensor& input, const Pass& pass) {
    const std::map<at::ScalarType, std::string> types{
        {at::kFloat, "f32"}, {at::kBFloat16, "bf16"}, {at::kHalf, "f16"}};
    const Lowering lowering{.input = {input.size(0), input.size(2), input.size(3), input.size(1)},
                            .batchStatistics = pass.usesBatchStatistics(),
                            .productType = types.at(pass.type)};
    variable_list arguments{input};
    std::ranges::copy(m_constants, std::back_inserter(arguments));

    const auto passes = c10::make_intrusive<Passes>();
    passes->forward = [this, lowering, arguments, momentum = pass.normMomentum] {
        const variable_list results = run(lowering, arguments);
        for (size_t result = 1; const size_t constant : compiled(lowering).lowered.statistics) {
            m_constants[constant].lerp_(results[result++], momentum);
        }
        return results[0];
    };
    passes->backward = [this, lowering, arguments](const at::Tensor& gradient) {
        Lowering backward = lowering;
        std::ranges::transform(arguments, std::back_inserter(backward.gradients), &at::Tensor::requires_grad);
        variable_list all = arguments;
        all.push_back(gradient);
        variable_list wanted = run(backward, all);
        variable_list gradients;
        for (size_t next = 0; const bool isWanted : backward.gradients) {
            gradients.push_back(isWanted ? std::move(wanted[next++]) : at::Tensor());
        }
        return gradients;
    };
    return XlaFunction::apply(at::TensorList(arguments), passes);
}

} // namespace pupil
