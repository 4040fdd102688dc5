#include "core/device/pjrt.h"

#include <QLibrary>

#include <pjrt_c_api.h>

// Calls one of the plug-in's functions, which all take a struct that begins with its own size.
#define PJRT(name, ...)                                                                                      \
    call(api().PJRT_##name, PJRT_##name##_Args{.struct_size = PJRT_##name##_Args_STRUCT_SIZE, __VA_ARGS__})

namespace pupil::pjrt {
namespace {

const PJRT_Api& api() {
    static const PJRT_Api* const functions = [] {
        QLibrary library(pluginPath());
        const auto get = reinterpret_cast<const PJRT_Api* (*)()>(library.resolve("GetPjrtApi"));
        if (get == nullptr || get()->pjrt_api_version.major_version != PJRT_API_MAJOR) {
            throw Error(get == nullptr ? fill(tr("This is not a PJRT plug-in (%1)."), library.errorString())
                                       : tr("This plug-in has another major version of PJRT than Pupil."),
                        tr("Set PUPIL_XLA_PLUGIN to a file such as libtpu.so."), Error::Kind::Unsupported)
                .about(pluginPath());
        }
        return get();
    }();
    return *functions;
}

[[noreturn]] void raise(PJRT_Error* error) {
    PJRT_Error_Message_Args message{.struct_size = PJRT_Error_Message_Args_STRUCT_SIZE, .error = error};
    api().PJRT_Error_Message(&message);
    const QString text = QString::fromUtf8(message.message, static_cast<qsizetype>(message.message_size));
    PJRT_Error_GetCode_Args code{.struct_size = PJRT_Error_GetCode_Args_STRUCT_SIZE, .error = error};
    api().PJRT_Error_GetCode(&code);
    PJRT_Error_Destroy_Args spent{.struct_size = PJRT_Error_Destroy_Args_STRUCT_SIZE, .error = error};
    api().PJRT_Error_Destroy(&spent);
    if (code.code == PJRT_Error_Code_RESOURCE_EXHAUSTED) {
        throw std::bad_alloc();
    }
    throw Error(fill(tr("The XLA plug-in reported: %1."), text.simplified().left(300)),
                tr("Update the plug-in, or choose another device."), Error::Kind::Device);
}

auto call(auto function, auto arguments) {
    if (PJRT_Error* error = function(&arguments)) {
        raise(error);
    }
    return arguments;
}

/// For destructors, which have nobody to tell of a failure.
void release(auto function, auto arguments) {
    arguments.struct_size = sizeof arguments;
    function(&arguments);
}

/// Never destroyed, like the plug-in itself.
PJRT_Client* client() {
    static PJRT_Client* const made = [] {
        PJRT(Plugin_Initialize);
        return PJRT(Client_Create).client;
    }();
    return made;
}

PJRT_Device* device() {
    const auto listed = PJRT(Client_AddressableDevices, .client = client());
    if (listed.num_addressable_devices == 0) {
        throw Error(tr("The XLA plug-in finds no device."), tr("See that no other program is using it."),
                    Error::Kind::Device);
    }
    return *listed.addressable_devices;
}

void await(PJRT_Event* event) {
    const auto spent =
        qScopeGuard([event] { release(api().PJRT_Event_Destroy, PJRT_Event_Destroy_Args{.event = event}); });
    PJRT(Event_Await, .event = event);
}

void execute(PJRT_LoadedExecutable* executable, const Arrays& arguments, const Arrays& results) {
    std::vector<PJRT_Buffer*> buffers(arguments.size() + results.size());
    const auto spent = qScopeGuard([&] {
        for (PJRT_Buffer* buffer : buffers) {
            release(api().PJRT_Buffer_Destroy, PJRT_Buffer_Destroy_Args{.buffer = buffer});
        }
    });
    for (size_t i = 0; i < arguments.size(); ++i) {
        const int64_t length = std::ssize(arguments[i]);
        const auto sent = PJRT(Client_BufferFromHostBuffer, .client = client(), .data = arguments[i].data(),
                               .type = PJRT_Buffer_Type_F32, .dims = &length, .num_dims = 1,
                               .host_buffer_semantics = PJRT_HostBufferSemantics_kImmutableOnlyDuringCall,
                               .device = device());
        buffers[i] = sent.buffer;
        await(sent.done_with_host_buffer);
    }
    PJRT_ExecuteOptions options{.struct_size = PJRT_ExecuteOptions_STRUCT_SIZE};
    PJRT_Buffer** const inputs = buffers.data();
    PJRT_Buffer** const outputs = inputs + arguments.size();
    PJRT_Event* done = nullptr;
    PJRT(LoadedExecutable_Execute, .executable = executable, .options = &options, .argument_lists = &inputs,
         .num_devices = 1, .num_args = arguments.size(), .output_lists = &outputs,
         .device_complete_events = &done);
    await(done);
    for (size_t i = 0; i < results.size(); ++i) {
        await(PJRT(Buffer_ToHostBuffer, .src = outputs[i], .dst = results[i].data(),
                   .dst_size = results[i].size_bytes())
                  .event);
    }
}

} // namespace

bool isBuilt() {
    return true;
}

QString platform() {
    std::ignore = device();
    const auto named = PJRT(Client_PlatformName, .client = client());
    return QString::fromUtf8(named.platform_name, static_cast<qsizetype>(named.platform_name_size));
}

Version version() {
    const PJRT_Api_Version& loaded = api().pjrt_api_version;
    return {.name = "PJRT",
            .compiled = fill("%1.%2", PJRT_API_MAJOR, PJRT_API_MINOR),
            .loaded = fill("%1.%2", loaded.major_version, loaded.minor_version)};
}

Executable compile(std::string program) {
    constexpr std::string_view format = "mlir";
    // A CompileOptionsProto whose build options (field 3) ask for one replica (4) and one partition (5).
    constexpr std::string_view options = "\x1a\x04\x20\x01\x28\x01";
    const PJRT_Program source{.struct_size = PJRT_Program_STRUCT_SIZE,
                              .code = program.data(),
                              .code_size = program.size(),
                              .format = format.data(),
                              .format_size = format.size()};
    const std::shared_ptr<PJRT_LoadedExecutable> executable(
        PJRT(Client_Compile, .client = client(), .program = &source, .compile_options = options.data(),
             .compile_options_size = options.size())
            .executable,
        [](PJRT_LoadedExecutable* spent) {
            release(api().PJRT_LoadedExecutable_Destroy,
                    PJRT_LoadedExecutable_Destroy_Args{.executable = spent});
        });
    return [executable](const Arrays& arguments, const Arrays& results) {
        execute(executable.get(), arguments, results);
    };
}

} // namespace pupil::pjrt
