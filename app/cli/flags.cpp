#include "app/cli/flags.h"

#include "core/base/files.h"

#include <QJsonDocument>

namespace pupil::cli {
namespace {

using Kind = LabelRule::Kind;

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
    addSetting<std::string>(app, flags, "weights", "pretrained, none, or a safetensors file");
    addSetting<int>(app, flags, "batch-size", "Pictures per step");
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
    addSetting<double>(app, flags, "weight-decay", "Pull on the weights toward zero");
    addSetting<std::string>(app, flags, "device", "auto|cpu|cuda:N|mps|xpu");
    addSetting<int>(app, flags, "threads", "Threads for the arithmetic");
    addSetting<int>(app, flags, "loader-threads", "Threads that decode and augment pictures");
    app.add_option("--precision", "Pupil trains in 32-bit floats")
        ->check(CLI::IsMember({"auto", "fp32"}))
        ->group("Settings");
}

QJsonObject readJson(const QString& path) {
    QJsonParseError error;
    // Decoding drops a byte-order mark, and reads the UTF-16 that PowerShell writes.
    const QString text = QTextStream(readFile(path, 1 << 20)).readAll();
    const QJsonDocument document = QJsonDocument::fromJson(text.toUtf8(), &error);
    if (!document.isObject()) {
        throw Error(document.isNull()
                        ? fill(tr("This is not JSON: %1 at byte %2."), error.errorString(), error.offset)
                        : tr("This is not a JSON object."),
                    tr("Start from the config.json of any run."));
    }
    return document.object();
}

} // namespace

CLI::Option* addText(CLI::App& app, const std::string& name, QString& target, const std::string& help) {
    return app.add_option_function<std::string>(
        name, [&target](const std::string& text) { target = QString::fromStdString(text); }, help);
}

Dataset DataFlags::load(Job& job) const {
    if (rules.labels) {
        std::ignore = Labeller(*rules.labels); // reports a bad regex before a long scan
    }
    return makeDataset(scanFolder(folder, job), rules, job);
}

std::shared_ptr<DataFlags> addDataFlags(CLI::App& app) {
    auto flags = std::make_shared<DataFlags>();
    DatasetRules& rules = flags->rules;
    addText(app, "DATA", flags->folder, "A folder of pictures")->required();

    const auto addRegex = [&](const std::string& name, Kind kind, const std::string& help) {
        return app.add_option_function<std::string>(
            name,
            [&rules, kind](const std::string& text) {
                rules.labels = {.kind = kind, .pattern = QString::fromStdString(text)};
            },
            help);
    };
    auto* byPath = addRegex("--label-regex", Kind::PathRegex,
                            "Label by the first group of a regex searched in the path");
    auto* byName = addRegex("--label-name-regex", Kind::NameRegex, "The same, searched in the file name");
    app.add_option_function<std::optional<int>>(
           "--label-folder",
           [&rules](const std::optional<int>& level) {
               rules.labels = level ? LabelRule{.kind = Kind::FolderAtLevel, .level = *level} : LabelRule{};
           },
           "Label by the parent folder, or by the folder at a level (1 is directly inside DATA)")
        ->expected(0, 1)
        ->excludes(byPath, byName->excludes(byPath));

    app.add_option_function<double>(
        "--valid-pct",
        [&rules](double share) {
            rules.validShare = share;
            rules.splitByFolders = rules.splitByFolders.value_or(false);
        },
        "Share of each class held out for validation (0.2)");
    app.add_flag_callback(
        "--split-folders", [&rules] { rules.splitByFolders = true; },
        "Split by the folders train, valid and test");
    app.add_option_function<quint32>(
        "--seed",
        [data = flags.get()](quint32 seed) {
            data->rules.seed = seed;
            data->seedGiven = true;
        },
        "Decides the split and all other randomness (0)");
    return flags;
}

TrainingConfig ConfigFlags::config() const {
    TrainingConfig fromFile;
    try {
        fromFile = file.isEmpty() ? TrainingConfig() : withJson({}, readJson(file));
    } catch (const Error& error) {
        throw error.about(file);
    }
    return withJson(fromFile, settings);
}

TrainingConfig ConfigFlags::config(DataFlags& data) const {
    TrainingConfig result = config();
    result.seed = data.seedGiven ? data.rules.seed : result.seed;
    data.rules.seed = result.seed;
    return result;
}

std::shared_ptr<ConfigFlags> addConfigFlags(CLI::App& app, Settings which) {
    auto flags = std::make_shared<ConfigFlags>();
    addText(app, "--config", flags->file, "Settings as JSON, like a run's config.json; flags win")
        ->group("Settings");
    addSetting<int>(app, *flags, "size", "Side of the network's square input, in pixels");
    if (which != Settings::Model) {
        addSetting<std::string>(app, *flags, "resize", listOf(resizeChoices));
        addSetting<std::string>(app, *flags, "augment", listOf(augmentationPresets));
    }
    if (which != Settings::Pictures) {
        addSetting<std::string>(app, *flags, "model", listOf(backbones()));
        addSetting<std::string>(app, *flags, "head", listOf(headChoices));
    }
    if (which == Settings::Training) {
        addTrainingSettings(app, *flags);
    }
    return flags;
}

} // namespace pupil::cli
