"""Both of scaffold's benchmarks."""

from benchmarks import scaffold_bugs, scaffold_scale

if __name__ == "__main__":
    scaffold_bugs.main()
    print()
    scaffold_scale.main()
