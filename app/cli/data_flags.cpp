#include "app/cli/data_flags.h"

namespace pupil::cli {
namespace {

using NamedSteps = QMap<QString, int>;

void addAxis(CLI::App& app, const std::string& name, std::optional<int>& step, const NamedSteps& named,
             const std::string& help) {
    const auto take = [&step, name, named](const QString& text) {
        if (!named.contains(text) && text.toInt() < 1) {
            throw Error(fill(tr("%1 cannot be \"%2\"."), QString::fromStdString(name), text),
                        named.isEmpty()
                            ? tr("Give a number from 1.")
                            : fill(tr("Give a number from 1, or %1."), named.keys().join(tr(" or "))));
        }
        step = named.value(text, text.toInt() - 1);
    };
    addText(app, name, take, help);
}

void addLabelFlags(CLI::App& app, DataOptions& flags) {
    using Kind = LabelRule::Kind;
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
    addTexts(app, "--label-table", flags.labelFiles,
             "Label from a label file: a table, a list or an annotation tool's export; it may repeat")
        ->check(CLI::ExistingFile)
        ->allow_extra_args(false);
    app.add_flag_callback(
           "--label-none", [&flags] { flags.labels = {.kind = Kind::None}; }, "Label by no rule")
        ->excludes(byPath, byName, byFolder);
    addText(app, "--label-column", flags.labelOptions.column,
            "The label file's column of labels, by name or number, or per-class");
    addText(app, "--file-column", flags.labelOptions.fileColumn,
            "The label file's column of image names, by name or number");
    app.add_option_function<std::string>(
           "--na", [&flags](const std::string& text) { flags.labelOptions.naIsLabel = text == "class"; },
           "What NA and its like are among labels")
        ->check(CLI::IsMember({"class", "missing"}));
    addText(
        app, "--label-delimiter",
        [&flags](const QString& text) {
            flags.labelOptions.delimiter =
                QHash<QString, QString>{{"none", ""}, {"space", " "}}.value(text, text);
        },
        "What joins several labels in a cell or a name: any text, space or none");
    app.add_option("--label-files", flags.usesLabelFiles,
                   "on|off: use the label files that lie in DATA (on)");
    app.add_option("--masks-aside", flags.setsMasksAside,
                   "on|off: masks and other companions are not images to learn from (on)");
    app.add_option_function<bool>(
        "--boxes",
        [&flags](bool isOn) { flags.annotated = isOn ? AnnotationKind::Boxes : AnnotationKind::Classes; },
        "on|off: use the objects' boxes, or boxes around their outlines, and not labels of whole images");
    if (app.get_option_no_throw("--masks") == nullptr) { // or it is where the command writes them
        addText(
            app, "--masks", [&flags](const QString& folder) { flags.maskFolder = folder; },
            "The folder of the masks, which are named as their images are")
            ->check(CLI::ExistingDirectory);
    }
    app.add_option("--ignore-value", flags.ignoredValue,
                   "The masks' value for pixels that have no label; -1 for none");
    app.add_option("--merge-spellings", flags.mergesSpellings,
                   "on|off: Cat and cat, or 1 and 1.0, are one class (on)");
    app.add_flag("--label-number", flags.isNumeric,
                 "The labels are numbers to predict (regression), and not classes");
    app.add_flag("--multi-label", flags.labelOptions.multiLabel,
                 "An image can have several labels: every match of a regex, every row of a label file");
}

void addSplitFlags(CLI::App& app, DataOptions& flags) {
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
        "Images in whose paths it finds the same text stay on one side");
    auto* column = addText(app, "--group-column", flags.labelOptions.groupColumn,
                           "The column of a table or a label file whose rows of one value stay on one side");
    app.add_option("--auto-groups", flags.autoGroups,
                   "on|off: keep together what names, id columns or looks show to be related (on)")
        ->excludes(column);
    app.add_option("--seed", flags.seed, "Decides the split and all other randomness (0)");
    app.add_option("--split-seed", flags.splitSeed, "Decides the split, in place of --seed");
}

} // namespace

void addPixelFlags(CLI::App& app, DataOptions& flags) {
    addAxis(app, "--series", flags.stack.series, {}, "N, the series to use in files that have several (1)");
    addAxis(app, "--z", flags.stack.z, {{"max", StackView::projected}, {"each", StackView::each}},
            "N|max|each: one slice of a stack, its maximum projection, or an image for each slice (max)");
    addAxis(app, "--t", flags.stack.t, {{"each", StackView::each}},
            "N|each: one time point, or an image for each (1)");
    addText(
        app, "--range", [&flags](const QString& text) { flags.range = text; },
        "LOW:HIGH, the values that are black and white in files of more than 8 bits; one for "
        "each channel, as in 0:200,0:60000; or auto");
    addText(
        app, "--channels", [&flags](const QString& text) { flags.channels = text; },
        "The pages or channels to use, such as 5, 5,1,0 or 1-6; or auto, for all");
}

std::shared_ptr<DataOptions> addDataFlags(CLI::App& app) {
    auto flags = std::make_shared<DataOptions>();
    addText(app, "DATA", flags->path,
            "A folder of images, a .pupil project or, where the command takes one, a table")
        ->required();
    addLabelFlags(app, *flags);
    addSplitFlags(app, *flags);
    addPixelFlags(app, *flags);
    return flags;
}

void addNotationFlags(CLI::App& app, Notation& notation) {
    addText(
        app, "--decimal",
        [&notation](const QString& text) {
            notation.mark = valueOf(decimalMarkChoices, text, tr("decimal mark"));
        },
        "point|comma, where a table's numbers leave a doubt")
        ->group("Tables");
    addText(
        app, "--date-order",
        [&notation](const QString& text) {
            notation.order = valueOf(dateOrderChoices, text, tr("order of dates"));
        },
        "dmy|mdy, where a table's dates leave a doubt")
        ->group("Tables");
}

void addTableFlags(CLI::App& app, TableChoices& choices) {
    for (CLI::Option* option :
         {addText(app, "--target", choices.target, "The column to predict"),
          addText(app, "--user", choices.user, "For ratings, the column of users; by default the first"),
          addText(app, "--item", choices.item, "For ratings, the column of items; by default the second"),
          addText(app, "--item-names", choices.titles,
                  "For ratings, a table of items and what they are called"),
          app.add_option_function<std::vector<std::string>>(
                 "--column",
                 [&kinds = choices.kinds](const std::vector<std::string>& entries) {
                     for (const QString& entry : toTexts(entries)) {
                         kinds[entry.section(u'=', 0, -2)] =
                             valueOf(columnKindChoices, entry.section(u'=', -1), tr("kind of column"));
                     }
                 },
                 "NAME=category|number|date|ignore, in place of the proposed kind")
              ->allow_extra_args(false)}) {
        option->group("Tables");
    }
    addNotationFlags(app, choices.notation);
}

} // namespace pupil::cli
