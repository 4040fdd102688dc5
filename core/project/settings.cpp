#include "core/project/settings.h"

#include <QJsonArray>

namespace pupil {
namespace {

/// A project of format 3 or before has no switches for masks, label files and spellings, and keeps its labels
/// with them off.
DatasetRules rulesFrom(const QJsonObject& json) {
    return {.labels =
                json["labels"].isObject() ? std::optional(labelRuleFromJson(json["labels"])) : std::nullopt,
            .splitByFolders =
                json["split_folders"].isBool() ? std::optional(json["split_folders"].toBool()) : std::nullopt,
            .validShare = json["valid_share"].toDouble(),
            .seed = static_cast<quint32>(json["seed"].toInteger()),
            .groupPattern = json["group_regex"].toString(),
            .multiLabel = json["multi_label"].toBool(),
            .isNumeric = json["numeric"].toBool(),
            .exposure = exposureFromJson(json["pixels"]),
            .autoGroups = json["auto_groups"].toBool(true),
            .setsMasksAside = json["masks_aside"].toBool(),
            .usesLabelFiles = json["label_files"].toBool(),
            .mergesSpellings = json["merge_spellings"].toBool(),
            .annotated =
                json["annotated"].isString() ? std::optional(annotatedFrom(json["annotated"])) : std::nullopt,
            .maskFolder = json["mask_folder"].toString(),
            .ignoredValue =
                json["ignore_value"].isDouble() ? std::optional(json["ignore_value"].toInt()) : std::nullopt};
}

/// The images have moved with the project, unless more of a sample is found where they were.
QString rootFrom(const QJsonObject& folder, const QDir& home, const QList<ScannedImage>& images) {
    const auto found = [&](const QString& root) {
        int count = 0;
        for (qsizetype i = 0; i < images.size(); i += images.size() / 50 + 1) {
            count += QFile::exists(root + u'/' + images[i].path) ? 1 : 0;
        }
        return count;
    };
    const QString beside = QDir::cleanPath(home.filePath(folder["relative"].toString()));
    const QString before = folder["absolute"].toString();
    return beside != before && found(before) > found(beside) ? before : beside;
}

QJsonObject proposalJson(const Proposal& proposal) {
    QJsonObject splits;
    for (const auto& [path, split] : proposal.splits.asKeyValueRange()) {
        splits[path] = keyOf(splitChoices, split);
    }
    return {{"labels", toJson(proposal.labels)},
            {"split_folders", proposal.splitFolders},
            {"splits", splits},
            {"other_level", proposal.otherLevel}};
}

Proposal proposalFrom(const QJsonObject& json) {
    Proposal proposal{.labels = labelRuleFromJson(json["labels"]),
                      .splitFolders = json["split_folders"].toBool(),
                      .otherLevel = json["other_level"].toInt()};
    const QJsonObject splits = json["splits"].toObject();
    for (const QString& path : splits.keys()) {
        proposal.splits[path] = valueOf(splitChoices, splits[path].toString(), tr("split"));
    }
    return proposal;
}

} // namespace

ProjectSettings settingsOf(const ProjectData& data, const QDir& home) {
    const DatasetRules& rules = data.rules;
    const auto& proposal = data.curation.proposal;
    return {
        {"folder",
         {{"relative", home.relativeFilePath(data.scan.root)},
          {"absolute", data.scan.root},
          {"scanned", data.scan.complete},
          {"annotations", data.scan.annotations ? toJson(*data.scan.annotations) : QJsonValue()}}},
        {"rules",
         {{"labels", rules.labels ? toJson(*rules.labels) : QJsonValue()},
          {"split_folders", rules.splitByFolders ? *rules.splitByFolders : QJsonValue()},
          {"valid_share", rules.validShare},
          {"seed", qint64{rules.seed}},
          {"group_regex", rules.groupPattern},
          {"auto_groups", rules.autoGroups},
          {"masks_aside", rules.setsMasksAside},
          {"label_files", rules.usesLabelFiles},
          {"merge_spellings", rules.mergesSpellings},
          {"annotated", rules.annotated ? keyOf(annotatedChoices, *rules.annotated) : QJsonValue()},
          {"mask_folder",
           rules.maskFolder.isEmpty() ? QString() : QDir(data.scan.root).relativeFilePath(rules.maskFolder)},
          {"ignore_value", rules.ignoredValue ? *rules.ignoredValue : QJsonValue()},
          {"multi_label", rules.multiLabel},
          {"numeric", rules.isNumeric},
          {"pixels", toJson(rules.exposure)}}},
        {"proposal", proposal ? proposalJson(*proposal) : QJsonObject()},
        {"found",
         {{"files", QJsonArray::fromStringList(data.curation.found.files)},
          {"replaces_rule", data.curation.found.replacesRule},
          {"annotated", keyOf(annotatedChoices, data.curation.found.annotated)}}},
        {"training", data.settings},
    };
}

void takeSettings(const ProjectSettings& settings, const QDir& home, ProjectData& data) {
    const QJsonObject folder = settings["folder"];
    data.scan.root = rootFrom(folder, home, data.scan.images);
    data.scan.complete = folder["scanned"].toBool();
    if (folder["annotations"].isObject()) {
        data.scan.annotations = annotationFormatsFromJson(folder["annotations"]);
    }
    data.rules = rulesFrom(settings["rules"]);
    if (QString& masks = data.rules.maskFolder; !masks.isEmpty()) {
        masks = QDir::cleanPath(QDir(data.scan.root).absoluteFilePath(masks));
    }
    if (const QJsonObject proposal = settings["proposal"]; !proposal.isEmpty()) {
        data.curation.proposal = proposalFrom(proposal);
    }
    const QJsonObject found = settings["found"];
    data.curation.found.files = found["files"].toVariant().toStringList();
    data.curation.found.replacesRule = found["replaces_rule"].toBool();
    data.curation.found.annotated = annotatedFrom(found["annotated"]);
    data.settings = settings["training"];
}

} // namespace pupil
