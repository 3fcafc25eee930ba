-- Mathematical functions, on doubles and on numerics.

-- case: rounding
SELECT round(2.5), round(2.5::float8), round(-1234.567, 2), round(1234.5, -2), trunc(-2.7), trunc(2.789, 2), trunc(1299, -2), trunc(2.5, 3), trunc(-2.7::float8); --> 3|2|-1234.57|1200|-2|2.78|1200|2.500|-2
SELECT ceil(-0.5), ceiling(1.2::float8), floor(-1.2), sign(-3.5), sign(0::float8), abs(-2), mod(-7, 3), mod(7.5, 2), div(-7.5, 2); --> 0|2|-2|-1|0|2|-1|1.5|-3
SELECT scale(1.50), min_scale(1.50), trim_scale(100.500), gcd(-12, 18), lcm(4, 6), factorial(20); --> 2|1|100.5|6|12|2432902008176640000
SELECT gcd(-2147483648, 0); --> ERROR 22003

-- case: powers and logarithms of doubles
SELECT 2 ^ 10, power(2, 0.5::float8), sqrt(2), cbrt(27), exp(1), ln(10), log(1000), pi(), degrees(pi()), sin(1), atan2(1, 2); --> 1024|1.4142135623730951|1.4142135623730951|3.0000000000000004|2.718281828459045|2.302585092994046|3|3.141592653589793|180|0.8414709848078965|0.4636476090008061
SELECT sqrt(-1); --> ERROR 2201F
SELECT ln(0); --> ERROR 2201E
SELECT 0 ^ -1; --> ERROR 2201F
SELECT power(-8, 0.5::float8); --> ERROR 2201F
SELECT exp(1000); --> ERROR 22003
SELECT asin(2); --> ERROR 22003

-- case: powers and logarithms of numerics
SELECT sqrt(2.0), sqrt(12345678.9), exp(1.0), exp(-20.0), ln(2.0), ln(1.0001), log(100.0), log(2, 1024); --> 1.414213562373095|3513.6418286444622|2.7182818284590452|0.000000002061153622438558|0.6931471805599453|0.00009999500033330834|2.0000000000000000|10.0000000000000000
SELECT 2.0 ^ 10, 1.5 ^ -2, power(2, 0.5), power(-2.0, 3), power(0.0, 0), power(1000, 2.5); --> 1024.0000000000000000|0.4444444444444444|1.4142135623730950|-8.0000000000000000|1.0000000000000000|31622776.601683793
SELECT log(1, 2); --> ERROR 22012
SELECT exp(1e5); --> ERROR 22003

-- case: buckets, extremes and chance
SELECT width_bucket(5.35, 0.024, 10.06, 5), width_bucket(-1, 0, 10, 5), width_bucket(10, 0, 10, 5), width_bucket(3, 10, 0, 5); --> 3|0|6|4
SELECT width_bucket(1, 0, 0, 5); --> ERROR 2201G
SELECT greatest(1, NULL, 2.5), least('b', 'a'), greatest(NULL::int, NULL), num_nulls(1, NULL), num_nonnulls(1, 'a', NULL); --> 2.5|a|NULL|1|2
SELECT random() BETWEEN 0 AND 1, random() = random(); --> t|f
