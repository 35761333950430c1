#include "common/error.h"
#include "common/limits.h"
#include "data/problem.h"

namespace netling {
namespace {

std::string schema_text() {
  constexpr std::string_view clip = R"([{"type": "boolean"},
    {"type": "array", "items": {"type": "number"}, "minItems": 2, "maxItems": 2}])";
  return join({R"json({
"target": {"description": "The column to predict, or several.",
  "anyOf": [{"type": "string"}, {"type": "array", "items": {"type": "string"}, "minItems": 1}]},
"task": {"description": "Whether the target is a class, a number, several labels that are each a yes or a no, a text's next character, or the row itself.",
  "enum": ["classification", "regression", "multiLabel", "language", "reconstruction"]},
"context": {"description": "The most characters that a language model sees at once.",
  "type": "integer", "minimum": 1, "maximum": )json",
               limits::context, R"json(},
"list": {"description": "Learn each line of a text as an item by itself.", "type": "boolean"},
"positive": {"description": "Of two classes, the one to find.", "advanced": true,
  "anyOf": [{"type": "string"}, {"type": "number"}, {"type": "boolean"}]},
"scaleTarget": {"description": "Standardize a regression target for training.", "advanced": true,
  "type": "boolean"},
"clipTarget": {"description": "Train on a wild target as the nearest ordinary one, or clip to a range.",
  "advanced": true, "anyOf": )json",
               clip, R"json(},
"matchCase": {"description": "Keep labels apart that differ only in letter case.",
  "advanced": true, "type": "boolean", "default": false},
"columns": {"description": "How each column is encoded, by its name.", "type": "object",
  "default": {}, "additionalProperties": {"anyOf": [
  {"enum": ["ignore", "standardize", "raw", "oneHot", "binary", "embedding", "text", "characters"]},
  {"type": "object", "properties": {
    "type": {"enum": ["number", "category", "date", "text"]},
    "encode": {"enum": ["ignore", "standardize", "raw", "oneHot", "binary", "embedding", "text", "characters"]},
    "clip": {"description": "Read a wild value as the nearest ordinary one, or clip to a range.",
      "anyOf": )json",
               clip, R"json(},
    "impute": {"description": "What stands in for a missing number.",
      "anyOf": [{"enum": ["median", "mean"]}, {"type": "number"}]},
    "cycles": {"description": "A date's place in these becomes inputs too.", "type": "array",
      "items": {"enum": ["year", "week", "day"]}, "maxItems": 3},
    "matchCase": {"description": "Keep categories apart that differ only in letter case.",
      "type": "boolean"},
    "base": {"description": "The category that gets no input.",
      "anyOf": [{"type": "string"}, {"type": "number"}, {"type": "boolean"}]},
    "minCount": {"description": "Categories in fewer rows share one input, and such words or characters are left out.",
      "type": "integer",
      "minimum": 1, "maximum": )json",
               limits::rows, R"json(},
    "maxCategories": {"description": "The most categories with an input of their own.",
      "type": "integer", "minimum": 2, "maximum": )json",
               limits::embedded_categories, R"json(},
    "maxTerms": {"description": "The most words, pairs and runs that are known of a text.",
      "type": "integer", "minimum": 1, "maximum": )json",
               limits::terms, R"json(},
    "maxLength": {"description": "The most characters that are read of a text, one by one.",
      "type": "integer", "minimum": 1, "maximum": )json",
               limits::text_characters, R"json(},
    "width": {"description": "How many numbers are learnt for each word or category.",
      "type": "integer", "minimum": 1, "maximum": )json",
               limits::embedding_width, R"json(},
    "dropout": {"description": "The share of words or categories that a training step leaves out.",
      "type": "number", "minimum": 0, "maximum": 0.95},
    "runs": {"description": "Read runs of three to five characters too.", "type": "boolean"},
    "flagMissing": {"description": "Add an input that is 1 where the value is missing.",
      "type": "boolean"}}}]}},
"embedColumns": {"advanced": true, "type": "boolean",
  "description": "Read text and embed many categories where they help. On unless layers is stated."},
"derived": {"description": "Extra inputs worked out from number columns.", "advanced": true,
  "type": "array", "default": [], "maxItems": )json",
               limits::inputs, R"json(, "items": {"anyOf": [
  {"enum": ["squares", "product", "sines"]},
  {"type": "object", "required": ["type", "of"], "properties": {
    "type": {"enum": ["square", "product", "sine"]},
    "of": {"type": "array", "items": {"type": "string"}},
    "frequency": {"type": "number", "exclusiveMinimum": 0}}}]}},
"pictureSize": {"description": "The side in pixels that pictures are scaled to, or [height, width].",
  "anyOf": [{"type": "integer", "minimum": 1, "maximum": 512}, {"type": "array", "minItems": 2,
    "maxItems": 2, "items": {"type": "integer", "minimum": 1, "maximum": 512}}]},
"size": {"description": "Use only this many rows: a sample with each class in its share.",
  "advanced": true, "type": "integer", "minimum": 1},
"split": {"description": "Which rows are held out.", "type": "object", "default": {}, "properties": {
  "validation": {"description": "The share of rows for stopping and other choices.",
    "type": "number", "minimum": 0, "exclusiveMaximum": 1},
  "test": {"description": "The share of rows for the final scores.",
    "type": "number", "minimum": 0, "exclusiveMaximum": 1},
  "group": {
    "description": "Rows that share this column's value stay together. With true, copies do.",
    "advanced": true, "anyOf": [{"type": "string"}, {"type": "boolean"},
    {"type": "object", "required": ["columns"], "properties": {
      "columns": {"type": "array", "items": {"type": "string"}, "minItems": 1},
      "prefix": {"type": "integer", "minimum": 1, "maximum": 100},
      "within": {"type": "number", "exclusiveMinimum": 0}}}]},
  "time": {"description": "The latest rows by this column are held out.", "advanced": true,
    "anyOf": [{"type": "string"}, {"const": false}]},
  "seed": {"description": "Decides which rows are held out, in place of the recipe's seed.",
    "advanced": true, "type": "integer", "minimum": 0}}}
})json"});
}

}  // namespace

const Json& data_schema() {
  static const Json schema = parse_json(schema_text(), code::bad_recipe, "The schema");
  return schema;
}

}  // namespace netling
