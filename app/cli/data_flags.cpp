#include "app/cli/data_flags.h"

#include "app/cli/flags.h"
#include "core/dataset/stack_scan.h"
#include "core/labels/label_files.h"
#include "core/project/found_labels.h"
#include "core/project/location.h"
#include "core/tasks/images/held_out.h"

#include <QDir>

namespace pupil::cli {
namespace {

using Kind = LabelRule::Kind;

void addLabelFlags(CLI::App& app, DataFlags& flags) {
    const auto addRegex = [&](const std::string& name, Kind kind, const std::string& help) {
        return addText(
            app, name,
            [&flags, kind](const QString& text) { flags.labels = {.kind = kind, .pattern = text}; }, help);
    };
    auto* byPath = addRegex("--label-regex", Kind::PathRegex,
                            "Label by the first group of a regex searched in the path");
    auto* byName = addRegex("--label-name-regex", Kind::NameRegex, "The same, searched in the file name")
                       ->excludes(byPath);
    auto* byFolder =
        app.add_option_function<std::optional<int>>(
               "--label-folder",
               [&flags](const std::optional<int>& level) {
                   flags.labels =
                       level ? LabelRule{.kind = Kind::FolderAtLevel, .level = *level, .isLiteral = true}
                             : LabelRule{.isLiteral = true};
               },
               "Label by the parent folder, or by the folder at a level (1 is directly inside DATA)")
            ->expected(0, 1)
            ->excludes(byPath, byName);
    app.add_option_function<std::vector<std::string>>(
           "--label-table",
           [&flags](const std::vector<std::string>& paths) { flags.tables = toTexts(paths); },
           "Label from a table, a list or an annotation tool's export; it may repeat")
        ->check(CLI::ExistingFile)
        ->allow_extra_args(false);
    app.add_flag_callback(
           "--label-none", [&flags] { flags.labels = {.kind = Kind::None}; }, "Label by no rule")
        ->excludes(byPath, byName, byFolder);
    addText(app, "--label-column", flags.tableOptions.column,
            "The table's column of labels, by name or number, or per-class");
    addText(app, "--file-column", flags.tableOptions.fileColumn,
            "The label file's column of image names, by name or number");
    app.add_option_function<std::string>(
           "--na", [&flags](const std::string& text) { flags.tableOptions.naIsLabel = text == "class"; },
           "What NA and its like are among labels")
        ->check(CLI::IsMember({"class", "missing"}));
    addText(
        app, "--label-delimiter",
        [&flags](const QString& text) {
            flags.tableOptions.delimiter =
                QHash<QString, QString>{{"none", ""}, {"space", " "}}.value(text, text);
        },
        "What joins several labels in a cell or a name: any text, space or none");
    app.add_option("--label-files", flags.usesLabelFiles,
                   "on|off: use the label files that lie in DATA (on)");
    app.add_option("--masks-aside", flags.setsMasksAside,
                   "on|off: masks and other companions are not images to learn from (on)");
    app.add_option("--merge-spellings", flags.mergesSpellings,
                   "on|off: Cat and cat, or 1 and 1.0, are one class (on)");
    app.add_flag("--label-number", flags.isNumeric, "The labels are numbers to predict, and not classes");
    app.add_flag("--multi-label", flags.tableOptions.multiLabel,
                 "A picture can have several labels: every match of a regex, every row of a table");
}

void addSplitFlags(CLI::App& app, DataFlags& flags) {
    app.add_option_function<double>(
        "--valid-pct",
        [&flags](double share) {
            flags.validShare = share;
            flags.splitByFolders = flags.splitByFolders.value_or(false);
        },
        "Share of each class held out for validation (0.2)");
    app.add_flag_callback(
        "--split-folders", [&flags] { flags.splitByFolders = true; },
        "Split by the folders train, valid and test");
    addText(
        app, "--group-regex", [&flags](const QString& text) { flags.groupPattern = text; },
        "Pictures in whose paths it finds the same text stay on one side");
    auto* column = addText(app, "--group-column", flags.tableOptions.groupColumn,
                           "The column of a table whose rows of one value stay on one side");
    app.add_option("--auto-groups", flags.autoGroups,
                   "on|off: keep together what names, id columns or looks show to be related (on)")
        ->excludes(column);
    app.add_option("--seed", flags.seed, "Decides the split and all other randomness (0)");
    app.add_option("--split-seed", flags.splitSeed, "Decides the split, in place of --seed");
}

Project::Access accessFor(const QString& path, Data::Use use) {
    if (use != Data::Use::Train || !isProjectFile(path)) {
        return use == Data::Use::Change ? Project::Access::Edit : Project::Access::Look;
    }
    if (isOpenForEditing(path)) {
        Console::warn(
            {tr("The project is open in another Pupil, so it is only read. It lists this run if --out "
                "lies in its folder of runs.")});
        return Project::Access::Look;
    }
    return Project::Access::Edit;
}

} // namespace

DatasetRules DataFlags::over(DatasetRules rules) const {
    rules.labels = labels ? labels : rules.labels;
    if (rules.labels && tables.isEmpty() && tableOptions.delimiter) {
        rules.labels->delimiter = *tableOptions.delimiter;
    }
    rules.setsMasksAside = setsMasksAside.value_or(rules.setsMasksAside);
    rules.usesLabelFiles =
        usesLabelFiles.value_or(rules.usesLabelFiles && (tables.isEmpty() || isProjectFile(path)));
    rules.mergesSpellings = mergesSpellings.value_or(rules.mergesSpellings);
    rules.splitByFolders = splitByFolders ? splitByFolders : rules.splitByFolders;
    rules.validShare = validShare.value_or(rules.validShare);
    rules.seed = splitSeed.value_or(seed.value_or(rules.seed));
    rules.autoGroups = autoGroups.value_or(rules.autoGroups || !tableOptions.groupColumn.isEmpty());
    rules.groupPattern = groupPattern.value_or(rules.groupPattern);
    rules.multiLabel = rules.multiLabel || tableOptions.multiLabel;
    rules.isNumeric = rules.isNumeric || isNumeric;
    rules.exposure.stack = stack.over(rules.exposure.stack);
    if (range) {
        rules.exposure.setRanges(*range == u"auto" ? QList<IntensityRange>() : parseRanges(*range));
    }
    if (channels) {
        rules.exposure.channels = *channels == u"auto" ? QList<int>() : parseChannels(*channels);
    }
    return rules;
}

void addPixelFlags(CLI::App& app, DataFlags& flags) {
    addStackFlags(app, flags.stack);
    addText(
        app, "--range", [&flags](const QString& text) { flags.range = text; },
        "LOW:HIGH, the values that are black and white in files of more than 8 bits; one for "
        "each channel, as in 0:200,0:60000; or auto");
    addText(
        app, "--channels", [&flags](const QString& text) { flags.channels = text; },
        "The pages or channels to use, such as 5, 5,1,0 or 1-6; or auto, for all");
}

Reviewed reviewData(const Classifier& classifier, const DataFlags& flags,
                    const std::variant<std::optional<Split>, HeldOut>& which, Looks looks, Console& console) {
    if (flags.range || flags.channels) {
        throw Error(tr("A model reads pictures with its own intensity range and channels."),
                    tr("Leave out --range and --channels."));
    }
    Data data(flags, Data::Use::Read, console);
    Dataset dataset = data.loadFor(classifier.card());
    const ModelCard& card = classifier.card();
    Job& job = console.job();
    const Overlap overlap = restoreSplits(dataset, card, job);
    const auto heldOut = overlap.isOwnData ? std::optional(Split::Valid) : std::nullopt;
    const auto only = std::holds_alternative<HeldOut>(which) ? heldOut : std::get<0>(which);
    const QStringList warnings =
        toLines(dataset.unreadable) + whatIsLeftOut(dataset, card) + overlapWarnings(dataset, overlap);
    Console::warn(warnings);
    Reviewed result{.review =
                        reviewOf(classifier.study(dataset, only, job, {}, looks), dataset, card, only, job),
                    .warnings = warnings};
    if (!only && !std::holds_alternative<HeldOut>(which)) {
        dataset.items.removeIf([](const Item& item) { return !item.isLearnt; });
        result.learnt =
            assess(classifier.study(dataset, Split::Train, job, {}, looks), dataset, card, Split::Train);
    }
    return result;
}

std::shared_ptr<DataFlags> addDataFlags(CLI::App& app) {
    auto flags = std::make_shared<DataFlags>();
    addText(app, "DATA", flags->path,
            "A folder of pictures, a .pupil project or, where the command takes one, a table")
        ->required();
    addLabelFlags(app, *flags);
    addSplitFlags(app, *flags);
    addPixelFlags(app, *flags);
    return flags;
}

Action withEmbeddings(CLI::App& app,
                      const std::function<Report(const Dataset&, const Features&, Job&)>& report) {
    const auto flags = addDataFlags(app);
    const auto config = std::make_shared<EmbeddingConfig>();
    addText(app, "--model", config->model, "The backbone that embeds the pictures");
    addText(app, "--weights", config->weights, "pretrained, none, or a safetensors file");
    app.add_option("--size", config->size, "Side of its input, in pixels")
        ->check(CLI::Range(smallestSize, largestSize));
    addText(app, "--device", config->device, "auto|cpu|cuda:N|mps|xpu");
    return [flags, config, report](Console& console) {
        Data data(*flags, Data::Use::Read, console);
        const Dataset& dataset = data.load();
        return report(dataset, embed(dataset, *config, console.job()), console.job());
    };
}

Data::Data(DataFlags flags, Use use, Console& console)
    : m_flags(std::move(flags)), m_use(use), m_job(console.job()),
      m_project(m_flags.path, accessFor(m_flags.path, use), m_job) {
    if (m_project.file().isEmpty()) {
        if (const QStringList projects = QDir(m_flags.path).entryList({"*.pupil"}, QDir::Files);
            !projects.isEmpty()) {
            Console::warn({fill(
                tr("The folder is read without its project. Name %1 to use the labels that were set there."),
                quotedList(projects))});
        }
    }
}

LabelTable Data::readTables(const Dataset& dataset) const {
    LabelTable table = readLabelTables(m_flags.tables, dataset, m_flags.tableOptions, m_job);
    if (table.doubt) {
        throw Error(*table.doubt);
    }
    return table;
}

void Data::takeFoundTables(const Scan& scan) {
    const TableOptions& options = m_flags.tableOptions;
    const bool cutsCells = options.delimiter && !m_project.data().rules.labels;
    const TableOptions forRules{.delimiter = cutsCells ? std::nullopt : options.delimiter,
                                .multiLabel = options.multiLabel};
    if (!m_flags.tables.isEmpty() || options == forRules) {
        return;
    }
    for (const QString& file : findLabelTables(scan.otherFiles, m_project.dataset(), options, m_job).files) {
        m_flags.tables << QDir(scan.root).filePath(file);
    }
    if (m_flags.tables.isEmpty()) {
        throw cutsCells
            ? Error(tr("--label-delimiter has no labels to cut."),
                    tr("Give a label rule or a table with it."))
            : Error(tr("The flags for a label file's columns have no table to look in."),
                    tr("Give --label-table with them. Without a table, --group-regex names groups."));
    }
}

const Dataset& Data::load(const std::function<void()>& afterScan) {
    DatasetRules rules = m_flags.over(m_project.data().rules);
    if (m_use == Use::Train && (rules != m_project.data().rules || !m_flags.tables.isEmpty() ||
                                m_flags.tableOptions != TableOptions())) {
        m_project.stopSaving();
    }
    validate(rules); // before a long scan
    const Scan known = m_project.data().scan;
    const Scan scan = withParts(scanFolder(known.root, m_job, {}, known), rules.exposure.stack, m_job, known);
    if (m_use == Use::Change) {
        std::ignore = makeDataset(scan, rules, m_job); // before rules that do not fit it are saved
    }
    m_project.setRules(rules, m_job);
    m_project.adopt(scan, m_job);
    takeFoundTables(scan);
    sayStackView(m_project.dataset());
    if (afterScan) {
        afterScan();
    }
    if (!m_flags.tables.isEmpty()) {
        m_table = readTables(m_project.dataset());
        if (!rules.labels && !isProjectFile(m_flags.path) && m_table.labelledCount() > 0 &&
            !sharesClasses(m_table, m_project.dataset())) {
            rules.labels = {.kind = Kind::None};
            m_project.setRules(rules, m_job);
        }
        m_project.apply(edits::importTable(m_table), m_job);
        Console::say(m_table.reading);
        Console::warn(m_table.warnings());
    }
    return m_project.dataset();
}

const Dataset& Data::loadFor(const ModelCard& card) {
    m_flags.isNumeric = m_flags.isNumeric || card.scale.has_value();
    m_flags.stack.follow(card.framing.exposure.stack);
    load();
    if (const ProjectData& data = m_project.data(); m_project.file().isEmpty()) {
        m_project.setRules(data.rules.labels ? groupedAs(card, data.rules)
                                             : rulesFor(card, data.scan, data.curation, data.rules, m_job),
                           m_job);
    }
    return m_project.dataset();
}

const Dataset& Data::loadFor(const TrainingConfig& config) {
    return config.continues ? loadFor(Classifier::open(config.weights).card()) : load();
}

} // namespace pupil::cli
