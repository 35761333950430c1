#pragma once

#include <string_view>

// Cells that mean something other than their text, as lists for is_one_of(). The exports, which
// read cells without the core, are given these too.
namespace netling::spellings {

/// Missing in any column, as a blank is. is_missing() takes each to be at most four bytes long, and
/// those that start with a letter to start with an n.
inline constexpr std::string_view missing =
    "NA na N/A n/a N.A. n.a. NaN nan NAN NaT null NULL Null ? #N/A <NA> \\N";

/// Missing among numbers and dates as well. is_placeholder() takes the same for granted.
inline constexpr std::string_view placeholders = "- -- --- – — . .. ... … : None none NONE nil";

/// Percent and currency signs. Those that `=` joins are one.
inline constexpr std::string_view signs =
    "% $=US$=USD €=EUR £=GBP ¥=￥=JPY CNY ₹=Rs=Rs.=INR ₩ ₽ ₺ ₪ ₱ ₫ ฿ ¢ R$=BRL A$=AU$=AUD "
    "C$=CA$=CAD NZ$ HK$ kr=kr. zł=PLN Kč CHF SEK NOK DKK";

/// The letters that Eurostat and its like put after a value.
inline constexpr std::string_view flags = "bcdefnprsuz";

/// Zones by their short names, each with its hours ahead of UTC.
inline constexpr std::string_view zones =
    "HST-10 AKST-9 AKDT-8 PST-8 PDT-7 MST-7 MDT-6 CST-6 CDT-5 EST-5 EDT-4 BRT-3 WET0 WEST1 BST1 "
    "CET1 MEZ1 CEST2 MESZ2 EET2 SAST2 EEST3 MSK3 IST5.5 SGT8 HKT8 AWST8 JST9 KST9 AEST10 AEDT11 "
    "NZST12 NZDT13";

/// As category_key() gives them. They are alike in a column that has nothing else.
inline constexpr std::string_view yes = "1 y yes t true ja wahr oui vrai si si\u0301 sim";
inline constexpr std::string_view no = "0 n no f false nein nee falsch non faux nao na\u0303o";

}  // namespace netling::spellings
