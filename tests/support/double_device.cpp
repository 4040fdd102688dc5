// A LibTorch back end for the tests. Its memory is the host's and the CPU does its arithmetic, so that it can
// have any fault that PUPIL_DOUBLE_FAULT names:
//   lacks          no pooling operators       crashes, hangs   in any convolution
//   wrong          convolutions are 10% off   wrong-fp16       only those in fp16
//   bad-recurrent  an LSTM throws             crashes-on-load
// and on images of 40 x 40, which no check uses:
//   small-memory   for more than three        fails-later, crashes-later   from the fourth step on
//   crashes-in-use  at once, also in inference
// pupilDoubleWaits() counts the calls in which a real device would have made the host wait.

#include "core/device/backend.h"

#include <QScopedValueRollback>

#include <ATen/EmptyTensor.h>
#include <ATen/detail/PrivateUse1HooksInterface.h>
#include <ATen/native/CPUFallback.h>
#include <c10/core/impl/alloc_cpu.h>
#include <torch/library.h>

namespace {

constexpr auto backend = c10::DispatchKey::PrivateUse1;
const at::Device here(at::kPrivateUse1, 0);

std::atomic<int> waits = 0;
thread_local bool isComputing = false; ///< Its own copies to the CPU and back do not count.

bool has(const char* fault) {
    return qgetenv("PUPIL_DOUBLE_FAULT") == fault;
}

[[noreturn]] void crash() {
    qFatal("the double's driver has given up");
}

struct Memory final : c10::Allocator {
    c10::DataPtr allocate(size_t bytes) override {
        void* data = c10::alloc_cpu(bytes);
        return {data, data, c10::free_cpu, here};
    }
    void copy_data(void* to, const void* from, size_t bytes) const override {
        default_copy_data(to, from, bytes);
    }
};

struct Guard final : c10::impl::DeviceGuardImplInterface {
    at::DeviceType type() const override { return at::kPrivateUse1; }
    at::Device exchangeDevice(at::Device /*device*/) const override { return here; }
    at::Device getDevice() const override { return here; }
    void setDevice(at::Device /*device*/) const override {}
    void uncheckedSetDevice(at::Device /*device*/) const noexcept override {}
    c10::Stream getStream(at::Device /*device*/) const override {
        return c10::Stream(c10::Stream::DEFAULT, here);
    }
    c10::Stream exchangeStream(c10::Stream stream) const override { return stream; }
    c10::DeviceIndex deviceCount() const noexcept override { return 1; }
    void record(void** /*event*/, const c10::Stream& /*stream*/, c10::DeviceIndex /*index*/,
                c10::EventFlag /*flag*/) const override {}
    void block(void* /*event*/, const c10::Stream& /*stream*/) const override {}
    bool queryEvent(void* /*event*/) const override { return true; }
    void synchronizeDevice(c10::DeviceIndex /*index*/) const override { ++waits; }
};

struct Hooks final : at::PrivateUse1HooksInterface {
    bool isBuilt() const override { return true; }
    bool isAvailable() const override { return true; }
    bool hasPrimaryContext(c10::DeviceIndex /*index*/) const override { return true; }
};

Memory memory;

at::Tensor onHost(const at::Tensor& tensor) {
    return tensor.is_cpu()
               ? tensor
               : at::from_blob(tensor.data_ptr(), tensor.sizes(), tensor.strides(), tensor.scalar_type());
}

at::Tensor emptyStrided(at::IntArrayRef sizes, at::IntArrayRef strides, std::optional<at::ScalarType> type,
                        std::optional<at::Layout> /*layout*/, std::optional<at::Device> /*device*/,
                        std::optional<bool> /*pinned*/) {
    return at::detail::empty_strided_generic(sizes, strides, &memory, c10::DispatchKeySet(backend),
                                             type.value_or(at::kFloat));
}

at::Tensor empty(at::IntArrayRef sizes, std::optional<at::ScalarType> type,
                 std::optional<at::Layout> /*layout*/, std::optional<at::Device> /*device*/,
                 std::optional<bool> /*pinned*/, std::optional<at::MemoryFormat> format) {
    return at::detail::empty_generic(sizes, &memory, c10::DispatchKeySet(backend), type.value_or(at::kFloat),
                                     format);
}

const at::Tensor& resized(const at::Tensor& tensor, at::IntArrayRef sizes,
                          std::optional<at::MemoryFormat> format) {
    if (tensor.sizes() != sizes) {
        const at::Tensor fresh = empty(sizes, tensor.scalar_type(), {}, {}, {}, format);
        tensor.unsafeGetTensorImpl()->set_storage_keep_dtype(fresh.storage());
        tensor.unsafeGetTensorImpl()->set_sizes_and_strides(sizes, fresh.strides(), 0);
    }
    return tensor; // NOLINT(bugprone-return-const-ref-from-parameter): the operator's signature
}

at::Tensor copyFrom(const at::Tensor& from, const at::Tensor& to, bool nonBlocking) {
    waits += !nonBlocking && !isComputing && from.is_cpu() != to.is_cpu() ? 1 : 0;
    if (to.numel() > 0) {
        onHost(to).copy_(onHost(from));
    }
    return to;
}

at::Tensor copyAndResize(const at::Tensor& from, const at::Tensor& to) {
    return copyFrom(from, to.is_cpu() ? to.resize_(from.sizes()) : resized(to, from.sizes(), {}), false);
}

void misbehaveOn(const at::Tensor& input) {
    static std::atomic<int> steps = 0;
    const bool isImages = input.size(1) == 3 && input.size(2) == 40;
    const bool isLate =
        isImages && at::GradMode::is_enabled() && (has("fails-later") || has("crashes-later")) && ++steps > 3;
    if (has("crashes") || (isImages && has("crashes-in-use")) || (isLate && has("crashes-later"))) {
        crash();
    }
    if (has("hangs")) {
        std::this_thread::sleep_for(std::chrono::minutes(10));
    }
    TORCH_CHECK(!isLate, "device lost");
    TORCH_CHECK_WITH(OutOfMemoryError, !isImages || !has("small-memory") || input.size(0) <= 3,
                     "double out of memory");
}

/// In 32 bits, because processors without hardware for 16 are very slow at them.
at::Tensor convolution(const at::Tensor& input, const at::Tensor& weight,
                       const std::optional<at::Tensor>& bias, at::IntArrayRef stride, at::IntArrayRef padding,
                       at::IntArrayRef dilation, bool transposed, at::IntArrayRef outputPadding,
                       int64_t groups) {
    misbehaveOn(input);
    const QScopedValueRollback computing(isComputing, true);
    const bool isWrong = has("wrong") || (has("wrong-fp16") && input.scalar_type() == at::kHalf);
    const at::Tensor output =
        at::convolution(input.cpu().to(at::kFloat), weight.cpu().to(at::kFloat),
                        bias && bias->defined() ? bias->cpu().to(at::kFloat) : at::Tensor(), stride, padding,
                        dilation, transposed, outputPadding, groups);
    return (isWrong ? output * 1.1 : output).to(input.scalar_type()).to(here);
}

std::tuple<at::Tensor, at::Tensor, at::Tensor>
convolutionBackward(const at::Tensor& gradient, const at::Tensor& input, const at::Tensor& weight,
                    at::IntArrayRef stride, at::IntArrayRef padding, at::IntArrayRef dilation,
                    bool transposed, at::IntArrayRef outputPadding, int64_t groups,
                    std::array<bool, 3> wanted) {
    const QScopedValueRollback computing(isComputing, true);
    const auto wide = [](const at::Tensor& tensor) { return tensor.cpu().to(at::kFloat); };
    const auto back = [&](const at::Tensor& tensor) {
        return tensor.defined() ? tensor.to(input.scalar_type()).to(here) : tensor;
    };
    const auto [ofInput, ofWeight, ofBias] =
        at::convolution_backward(wide(gradient), wide(input), wide(weight), at::IntArrayRef{gradient.size(1)},
                                 stride, padding, dilation, transposed, outputPadding, groups, wanted);
    return {back(ofInput), back(ofWeight), back(ofBias)};
}

std::tuple<at::Tensor, at::Tensor, at::Tensor> lstm(const at::Tensor& input, at::TensorList state,
                                                    at::TensorList weights, bool biases, int64_t layers,
                                                    double dropout, bool train, bool bidirectional,
                                                    bool batchFirst) {
    TORCH_CHECK(!has("bad-recurrent"), "library version incompatibility");
    const auto wide = [](at::TensorList tensors) {
        std::vector<at::Tensor> copies;
        for (const at::Tensor& tensor : tensors) {
            copies.push_back(tensor.cpu().to(at::kFloat));
        }
        return copies;
    };
    const auto [output, hidden, cell] = at::lstm(wide(input)[0], wide(state), wide(weights), biases, layers,
                                                 dropout, train, bidirectional, batchFirst);
    return {output.to(input.options()), hidden.to(input.options()), cell.to(input.options())};
}

void compute(const c10::OperatorHandle& op, torch::jit::Stack* stack) {
    const std::string& name = op.schema().name();
    waits += !isComputing && (name == "aten::_local_scalar_dense" || name == "aten::nonzero") ? 1 : 0;
    const QScopedValueRollback computing(isComputing, true);
    at::native::cpu_fallback(op, stack);
}

} // namespace

extern "C" Q_DECL_EXPORT int pupilDoubleWaits() {
    return waits;
}

TORCH_LIBRARY_IMPL(aten, PrivateUse1, library) {
    if (has("crashes-on-load")) {
        crash();
    }
    c10::register_privateuse1_backend("double");
    c10::impl::registerDeviceGuard(at::kPrivateUse1, new Guard);
    at::RegisterPrivateUse1HooksInterface(new Hooks);
    c10::SetAllocator(at::kPrivateUse1, &memory);
    library.impl("empty.memory_format", empty);
    library.impl("empty_strided", emptyStrided);
    library.impl("resize_", resized);
    library.impl("_copy_from", copyFrom);
    library.impl("_copy_from_and_resize", copyAndResize);
    library.impl("as_strided", at::native::as_strided_tensorimpl);
    library.impl("view", at::native::view);
    library.impl("_has_compatible_shallow_copy_type",
                 [](const at::Tensor& /*self*/, const at::Tensor& /*from*/) { return true; });
    library.impl("convolution_overrideable", convolution);
    library.impl("convolution_backward_overrideable", convolutionBackward);
    library.impl("_reshape_alias", at::native::_reshape_alias);
    for (const c10::OperatorName& name : pupil::operatorsLacking(backend)) {
        if (!has("lacks") || !name.name.contains("max_pool")) {
            library.impl(c10::toString(name).c_str(), torch::CppFunction::makeFromBoxedFunction<&compute>());
        }
    }
}

TORCH_LIBRARY_IMPL(aten, AutogradPrivateUse1, library) {
    library.impl("lstm.input", lstm);
}
