#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <variant>
#include <vector>

namespace pupil {

/// A network's inference as plain values: a list of operators with ONNX's names and attributes.
struct Graph {
    using Numbers = std::vector<int64_t>;
    using Texts = std::vector<std::string>;
    using Attributes = std::map<std::string, std::variant<int64_t, float, Numbers, std::string, Texts>>;
    enum class Type {
        Float = 1,
        Byte = 2,
        Whole = 7,
        Text = 8,
        Truth = 9,
        Double = 11
    }; ///< With ONNX's numbers.

    struct Constant {
        std::string name;
        Numbers shape;
        std::vector<float> values;
        const void* source = nullptr; ///< Identifies the tensor that it is a copy of, if any.
        // Any one of these takes the place of `values`.
        Numbers wholes; ///< For shapes and positions.
        std::vector<int8_t> bytes;
        std::vector<double> doubles;
        Texts texts;
    };
    struct Node {
        std::string operation;
        std::vector<std::string> inputs;
        std::string output;
        Attributes attributes;
    };

    // Each returns the name of the new value.
    std::string wholes(const Numbers& numbers) {
        constant({std::ssize(numbers)}, {});
        constants.back().wholes = numbers;
        return constants.back().name;
    }
    std::string doubles(const Numbers& shape, const std::vector<double>& numbers) {
        constant(shape, {});
        constants.back().doubles = numbers;
        return constants.back().name;
    }
    std::string texts(const Texts& words) {
        constant({std::ssize(words)}, {});
        constants.back().texts = words;
        return constants.back().name;
    }
    std::string cast(const std::string& input, Type type) {
        return add("Cast", {input}, {{"to", static_cast<int64_t>(type)}});
    }
    std::string constant(const Numbers& shape, std::vector<float> values) {
        return constants.emplace_back("weights" + std::to_string(constants.size()), shape, std::move(values))
            .name;
    }
    std::string add(const std::string& operation, const std::vector<std::string>& inputs,
                    const Attributes& attributes = {}) {
        return nodes.emplace_back(operation, inputs, operation + std::to_string(nodes.size()), attributes)
            .output;
    }

    /// The results of `body` for 0, 1 and so on below `count`, stacked. Loops do not nest, and nothing else
    /// that `body` makes may be used after it.
    std::string loop(const std::string& count,
                     const std::function<std::string(const std::string& number)>& body) {
        const int64_t first = std::ssize(constants);
        const std::string result = body(add(loopStart, {}));
        return add(loopEnd, {count, result}, {{"constants", Numbers{first, std::ssize(constants)}}});
    }
    // The nodes between these two are a loop's body.
    static constexpr const char* loopStart = "LoopNumber";
    static constexpr const char* loopEnd = "Loop";

    // Of the input image, for layers whose weights depend on it. 0 stands for any number of whole patches.
    int width = 0;
    int height = 0;
    std::vector<Constant> constants;
    std::vector<Node> nodes;
};

} // namespace pupil
