#include "app/cli/flags.h"

#include "app/cli/data_flags.h"
#include "core/device/doctor.h"
#include "core/records/catalogue.h"
#include "core/records/run_files.h"
#include "core/runs/subjects/pictures.h"
#include "core/training/overruling.h"

#include <QFileInfo>

namespace pupil::cli {
namespace {

constexpr const char* deviceNames = "auto|cpu|cuda:N|mps|xpu|xla|plugin";

std::string listOf(const auto& choices) {
    QStringList keys;
    for (const auto& choice : choices) {
        keys << choice.key;
    }
    return keys.join(u'|').toStdString();
}

/// The flag --batch-size fills the setting batch_size.
template <class Value>
void addSetting(CLI::App& app, ConfigFlags& flags, const std::string& name, const std::string& help) {
    app.add_option_function<Value>(
           "--" + name,
           [&flags, key = QString::fromStdString(name).replace(u'-', u'_')](const Value& value) {
               if constexpr (std::is_same_v<Value, std::string>) {
                   flags.settings[key] = QString::fromStdString(value);
               } else {
                   flags.settings[key] = value;
               }
           },
           help)
        ->group("Settings");
}

void addTrainingSettings(CLI::App& app, ConfigFlags& flags) {
    addSetting<std::string>(app, flags, "task", listOf(taskChoices));
    addSetting<std::string>(app, flags, "preset", listOf(presetChoices));
    addSetting<std::string>(app, flags, "weights", "pretrained, none, or a safetensors file");
    addSetting<int>(app, flags, "batch-size", "Pictures or rows per step");
    addSetting<std::string>(app, flags, "filter", listOf(filterChoices) + ": the model of ratings");
    addSetting<std::string>(app, flags, "normal",
                            "For anomalies: the class to learn from; by default one named like good");
    addSetting<int>(app, flags, "factors", "Numbers that describe each user and each item");
    addSetting<int>(app, flags, "epochs", "Passes over the data, after fine-tune's frozen ones");
    addSetting<std::string>(app, flags, "lr",
                            "A rate such as 1e-3, or a range from body to head such as 1e-6:1e-4");
    addSetting<std::string>(app, flags, "schedule", listOf(scheduleChoices));
    addSetting<double>(app, flags, "pct-start", "Share of the run that warms up, or for flat-cos stays flat");
    addSetting<int>(app, flags, "freeze-epochs",
                    "Epochs in which fine-tune trains only the head and norm layers");
    app.add_flag_callback(
           "--freeze", [&flags] { flags.settings["freeze"] = true; }, "Keep the body frozen throughout")
        ->group("Settings");
    addSetting<bool>(app, flags, "progressive", "on|off: begin on smaller pictures");
    addSetting<double>(app, flags, "weight-decay", "Pull on the weights toward zero");
    app.add_flag_callback(
           "--balance", [&flags] { flags.settings["balance"] = true; },
           "Count rare classes as much as common ones")
        ->group("Settings");
    addSetting<double>(app, flags, "threshold", "The probability from which a multi-label model says yes");
    addSetting<double>(app, flags, "label-smoothing",
                       "Share of each label that is spread over all classes, such as 0.1");
    addSetting<double>(app, flags, "mixup",
                       "Strength of blending pairs of pictures and their labels, such as 0.4");
    addSetting<int>(app, flags, "patience", "Stop after this many epochs with no new best");
    addSetting<std::string>(app, flags, "keep", listOf(keepChoices) + ": the epoch that becomes the model");
    addSetting<double>(app, flags, "tuning-pct",
                       "Share of the training data that is held back to choose that epoch on (0.1)");
    addSetting<int>(app, flags, "checkpoint-seconds", "Time between checkpoints");
    addText(app, "--continue", flags.continued,
            "Start from a finished run or a model, with its head and its settings")
        ->group("Settings");
    addSetting<std::string>(app, flags, "device", deviceNames);
    addSetting<int>(app, flags, "workers",
                    "Processes on this machine that share each batch, a card for each");
    addSetting<bool>(app, flags, "separate", "on|off: train in another process; by default after a crash");
    addSetting<int>(app, flags, "micro-batch", "The most pictures in one pass; a larger batch is split");
    addSetting<int>(app, flags, "threads", "Threads for the arithmetic, in each worker");
    addSetting<int>(app, flags, "loader-threads", "Threads that decode and augment pictures");
    addSetting<int>(app, flags, "cache-mb", "Memory for decoded pictures; the rest go to the disk");
    addSetting<std::string>(app, flags, "precision", listOf(precisionChoices));
}

} // namespace

CLI::Option* addText(CLI::App& app, const std::string& name, const std::function<void(const QString&)>& take,
                     const std::string& help) {
    return app.add_option_function<std::string>(
        name, [take](const std::string& text) { take(QString::fromStdString(text)); }, help);
}

CLI::Option* addText(CLI::App& app, const std::string& name, QString& target, const std::string& help) {
    return addText(app, name, [&target](const QString& text) { target = text; }, help);
}

QStringList toTexts(const std::vector<std::string>& arguments) {
    QStringList texts;
    std::ranges::transform(arguments, std::back_inserter(texts), QString::fromStdString);
    return texts;
}

TrainingConfig ConfigFlags::config(TrainingConfig base) const {
    if (!continued.isEmpty()) {
        const QString model = QFileInfo(continued).isDir() ? readRun(continued).modelPath() : continued;
        const QString run = runOf(model);
        const QJsonObject earlier =
            run.isEmpty() ? QJsonObject() : toJson(readConfig(run + run_files::config));
        base = continuing(withJson(base, withoutMachineSettings(earlier)),
                          model); // it may have been trained on a cluster
    }
    if (!file.isEmpty()) {
        base = readConfig(file, base);
        base.task = withJson(base, settings).task; // what the file has fixed holds for the flag's task too
    }
    return overruled(base, settings);
}

TrainingConfig ConfigFlags::config(Data& data, TaskKind proposed) const {
    const ProjectData& project = data.project().data();
    TrainingConfig result =
        config(withJson(withTask({.seed = project.rules.seed}, proposed), project.settings));
    result.seed = data.flags().seed.value_or(result.seed);
    if (data.project().file().isEmpty()) {
        data.flags().seed = result.seed;
    }
    return result;
}

std::shared_ptr<ConfigFlags> addConfigFlags(CLI::App& app, Settings which) {
    auto flags = std::make_shared<ConfigFlags>();
    addText(app, "--config", flags->file, "Settings as JSON, like a run's config.json; flags win")
        ->group("Settings");
    addSetting<int>(app, *flags, "size",
                    "Width of the network's input, in pixels, and by default its height");
    addSetting<int>(app, *flags, "height", "Height of an oblong input");
    if (which != Settings::Pictures) {
        addSetting<int>(app, *flags, "tile", "Judge each picture by its tiles of this width, in pixels");
    }
    if (which != Settings::Model) {
        addSetting<std::string>(app, *flags, "resize", listOf(resizeChoices));
        addSetting<std::string>(
            app, *flags, "region",
            "LEFT,TOP,WIDTH,HEIGHT of the part of each picture to use, in pixels or in shares");
        addSetting<std::string>(app, *flags, "augment",
                                listOf(augmentationPresets) + ", or strengths such as rotation=10,zoom=0.1");
    }
    if (which != Settings::Pictures) {
        addSetting<std::string>(app, *flags, "model", "auto|" + listOf(backbones()));
        addSetting<std::string>(app, *flags, "head", listOf(headChoices));
    }
    if (which == Settings::Training) {
        addTrainingSettings(app, *flags);
    }
    return flags;
}

Model ModelFlags::openAny(Job& job) const {
    Model model = openModel(path, deviceForInference(device, job));
    if (const auto* classifier = std::get_if<Classifier>(&model)) {
        return classifier->adjusted(temperature, threshold);
    }
    if (temperature || threshold || looks != Looks::One) {
        throw Error(tr("--temperature, --threshold and --tta are for models that label pictures."),
                    tr("Leave them out."));
    }
    if (std::holds_alternative<PictureGenerator>(model)) {
        throw Error(tr("This model makes pictures, and answers no questions."),
                    tr("Use the command generate."))
            .about(path);
    }
    return model;
}

Classifier ModelFlags::open(Job& job) const {
    return Classifier::open(path, deviceForInference(device, job)).adjusted(temperature, threshold);
}

std::shared_ptr<ModelFlags> addModelFlags(CLI::App& app, ModelUse use) {
    auto flags = std::make_shared<ModelFlags>();
    addText(app, "MODEL", flags->path, "A model file")->required();
    app.add_option("--temperature", flags->temperature,
                   "Divide the logits by this, in place of the model's own");
    app.add_option("--threshold", flags->threshold,
                   "The probability from which a multi-label model says yes");
    if (use == ModelUse::File) {
        flags->device = "cpu";
    } else {
        addText(app, "--device", flags->device, deviceNames);
        app.add_flag_callback(
            "--tta", [&looks = flags->looks] { looks = Looks::Augmented; },
            "Average over the picture and four augmented views of it");
    }
    return flags;
}

} // namespace pupil::cli
