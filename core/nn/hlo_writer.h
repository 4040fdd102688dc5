#pragma once

#include "core/nn/graph.h"

namespace pupil {

/// Writes the text of one StableHLO function, an operation at a time.
class HloWriter {
public:
    using Shape = Graph::Numbers;
    struct Value {
        std::string name;
        Shape shape;
        std::string element = "f32";
    };
    /// Both spatial dimensions are treated alike, except in the padding after them.
    struct Convolution {
        std::string dimensions;
        int64_t stride = 1;
        int64_t before = 0;
        Shape after;
        int64_t inputDilation = 1;
        int64_t filterDilation = 1;
    };
    struct Window {
        int64_t side = 1;
        int64_t stride = 1;
        int64_t padding = 0;
    };

    explicit HloWriter(std::string productType) : m_productType(std::move(productType)) {}

    Value argument(const Shape& shape);
    [[nodiscard]] std::string finish(const std::vector<Value>& results);

    Value filled(double number, const Shape& shape);
    Value apply(const std::string& operation, const std::vector<Value>& operands); ///< Element by element.
    Value scaled(const Value& value, double factor);
    Value wherePositive(const Value& test, const Value& value); ///< Zero elsewhere.
    Value channelSums(const Value& maps);
    Value spread(const Value& channels, const Shape& maps);
    Value mirrored(const Value& filter);
    Value convolve(const Value& input, const Value& filter, const Convolution& how, const Shape& shape);
    Value maxPool(const Value& maps, const Window& window, const Shape& shape);
    Value maxPoolGradient(const Value& maps, const Value& gradient, const Window& window);

private:
    /// `call` is all of the operation but its types.
    Value write(const std::string& call, const std::vector<Value>& operands, const Shape& shape,
                const std::string& element = "f32");
    Value converted(const Value& value, const std::string& element);

    std::string m_productType;
    std::vector<Value> m_arguments;
    std::string m_body;
    int m_count = 0;
};

} // namespace pupil
